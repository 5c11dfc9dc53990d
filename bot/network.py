"""Private. How this computer reaches Discord: the certificates that it trusts, and its proxy."""

import ssl
import sys
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import truststore
import yarl

from bot.config import Settings
from bot.errors import UserError

_DISCORD = "https://discord.com"


def connector() -> aiohttp.TCPConnector:
    """It trusts what the operating system does. python.org's Python on a Mac has no certificates of its own."""
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # aiohttp has read the system's file already. truststore would read it again for every connection,
        # which holds the event loop for 25 ms each time.
        return aiohttp.TCPConnector(limit=0)
    return aiohttp.TCPConnector(limit=0, ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


def proxy_for(settings: Settings) -> yarl.URL | None:
    """The API's address decides, for the gateway and for attachments too. It may hold a password."""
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
