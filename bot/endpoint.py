"""Private. Point discord.py at another Discord API (`DISCORD_API_URL`), such as a proxy or the tests' stand-in.

discord.py keeps both addresses in class attributes, so a change holds for the whole process.
"""

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.errors import UserError


def use_api(url: str) -> None:
    """Send every REST request, interaction callback and webhook to `url`. Call it before logging in."""
    base = _parse(url.strip().rstrip("/"))
    Route.BASE = str(base)
    # A client that never calls discover_gateway must still not take its token to Discord's own gateway.
    DiscordWebSocket.DEFAULT_GATEWAY = base.origin().with_scheme("wss" if base.scheme == "https" else "ws")


async def discover_gateway(client: discord.Client) -> None:
    """Ask the API where its gateway is, and use that for every connection. Call it from `setup_hook`."""
    _, url, _ = await client.http.get_bot_gateway()
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


def _parse(url: str) -> yarl.URL:
    problem = UserError(
        "DISCORD_API_URL must be an address such as http://127.0.0.1:8080/api/v10. "
        "Remove the setting to use Discord itself."
    )
    try:
        base = yarl.URL(url)
    except ValueError:
        raise problem from None
    if base.scheme not in ("http", "https") or not base.host or base.query_string or base.fragment:
        raise problem
    return base
