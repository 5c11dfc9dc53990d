"""Private. How this computer reaches Discord: the certificates that it trusts, its proxy, and how long it waits."""

import ssl
import sys
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import truststore
import yarl

from bot.config import Settings
from bot.errors import UserError

_DISCORD = "https://discord.com"
_SILENCE_SECONDS = 10

# A request fails once its socket has been silent for too long. A slow transfer that moves goes on, for as long
# as aiohttp usually allows. Neither limit counts a wait for a rate limit, nor binds the gateway once it is open.
REQUEST_LIMITS = aiohttp.ClientTimeout(total=300, sock_connect=_SILENCE_SECONDS, sock_read=_SILENCE_SECONDS)


def connector() -> aiohttp.TCPConnector:
    """Make a connector that trusts the certificates that the operating system does.

    python.org's Python on a Mac has none of its own.
    """
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # aiohttp has read the system's file already. truststore would read it again for every connection,
        # which holds the event loop for 25 ms each time.
        return aiohttp.TCPConnector(limit=0)
    return aiohttp.TCPConnector(limit=0, ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


def proxy_for(settings: Settings) -> yarl.URL | None:
    """The proxy to use, if any. Its address may hold a password.

    The API's address decides, for the gateway and for attachments too.
    """
    api = _parsed(settings.api_url or _DISCORD)
    if not settings.proxy or api is None or api.scheme != "https":
        return None
    if proxy_bypass_environment(f"{api.host}:{api.port}", {"no": settings.no_proxy}):
        return None
    proxy = _parsed(settings.proxy if "://" in settings.proxy else f"http://{settings.proxy}")
    if proxy is None or proxy.scheme not in ("http", "https") or proxy.path_qs != "/" or proxy.fragment:
        raise UserError(
            "HTTPS_PROXY must be an address such as http://proxy.example:8080, or "
            "http://user:password@proxy.example:8080 with signs in the password encoded (# is %23). "
            "A SOCKS proxy does not work. Remove the setting to connect directly."
        )
    return proxy


def _parsed(text: str) -> yarl.URL | None:
    try:
        url = yarl.URL(text.strip())
        return url if url.host and " " not in url.host else None
    except ValueError:
        return None
