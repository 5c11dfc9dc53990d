"""The bot's application at Discord: its token, its intent, its pages in the portal, and what goes wrong there."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus
from typing import NamedTuple

import aiohttp
import discord

from bot import network
from bot.config import Settings
from bot.discord_internals import silence_voice_warnings, use_api
from bot.hosting.faults import Misconfigured, Unreachable
from bot.storage.database import cause_of

PORTAL = "https://discord.com/developers/applications"
_HOSTS = "discord.com, discord.gg and cdn.discordapp.com, with their subdomains"
INTENT_REVIEW = (
    "Once its servers have 10,000 users in all, that intent needs Discord's approval, renewed each year."
)
INTENT_STEPS = (
    f"At {PORTAL}, open the application, then Bot, and turn on Message Content Intent.\n{INTENT_REVIEW}"
)
INTENT_REFUSED = (
    "Discord does not allow this application the Message Content intent.\n"
    f"{INTENT_STEPS}\nOr set CHAT_GUESSES=auto, to do without typed guesses while it is off."
)

_NEW_TOKEN = (
    f"At {PORTAL}, open the application, then Bot, and press Reset Token. "
    "Save the token with `scramble-bot setup`, or as DISCORD_TOKEN."
)
PASTE_FAILED = (
    "That is a control character, not the token: in this window Ctrl+V does not paste.\n"
    "Right-click to paste, or press Shift+Insert or Ctrl+Shift+V (on a Mac, Cmd+V)."
)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f]")
_UNTRUSTED = (
    "this computer does not trust the certificate that it was shown ({}).\n"
    "Check the computer's date. On a network that inspects traffic, as many schools' do, ask for its "
    "certificate to be installed on this computer. If the network has a sign-in page, sign in first."
)
_BAD_TOKEN = f"Discord does not accept this token.\n{_NEW_TOKEN}"
_FATAL_CLOSES = {
    4004: _BAD_TOKEN,
    4010: "Discord refused this shard. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise SHARD_COUNT to one for each 1,000 servers.",
}
_LOGIN_SECONDS = 30


def usable_token(token: str | None) -> str:
    """Return the token, or raise with the fix if there is none or it cannot be one."""
    if not token:
        raise Misconfigured(
            "DISCORD_TOKEN is not set. Run `scramble-bot setup`, which shows how to get a token at "
            f"{PORTAL} and saves it.\nTo try the games without one, run `scramble-bot demo`."
        )
    if CONTROL_CHARACTERS.search(token):
        raise Misconfigured(PASTE_FAILED)
    if not re.fullmatch(r"[\w.=+/-]+", token, re.ASCII):
        raise Misconfigured(
            f"That is not a token: a token has no spaces, quotation marks or accents.\n{_NEW_TOKEN}"
        )
    return token


@contextmanager
def explain_discord_faults(client: discord.Client, settings: Settings) -> Iterator[None]:
    """Turn a failure to reach or log in to Discord into an error that names the fix."""
    suspects = "DISCORD_API_URL and the connection" if settings.api_url else "the internet connection"
    proxy = network.proxy_for(settings)
    suspects += ", and HTTPS_PROXY" if proxy else ". If this network has a proxy, set HTTPS_PROXY"
    try:
        yield
    except discord.LoginFailure:
        raise Misconfigured(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise Misconfigured(INTENT_REFUSED) from None
    except discord.ConnectionClosed as error:
        other = f"Discord closed the connection for good (code {error.code}). Upgrade the bot."
        raise Misconfigured(_FATAL_CLOSES.get(error.code, other)) from None
    except discord.HTTPException as error:
        if error.status == 401:
            raise Misconfigured(_BAD_TOKEN) from None
        if error.status == 429 or error.status >= 500:
            raise Unreachable(f"Discord is not working (HTTP {error.status}). Try again later.") from None
        raise Misconfigured(
            f"Discord refused a request ({cause_of(error)[:200]}). Upgrade the bot, or check {suspects}."
        ) from None
    except aiohttp.ClientConnectorCertificateError as error:
        why = getattr(error.certificate_error, "verify_message", None) or error.certificate_error
        raise Unreachable(f"Cannot reach Discord: {_UNTRUSTED.format(why)}") from None
    except aiohttp.ClientHttpProxyError as error:
        # The error's own text has the proxy's password in it.
        fix = (
            "Give your user name and password in HTTPS_PROXY, as in http://user:password@host:port."
            if error.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED
            else f"Ask whoever runs the network to allow {_HOSTS}."
        )
        raise Unreachable(f"Cannot reach Discord: the proxy refused (HTTP {error.status}).\n{fix}") from None
    except aiohttp.WSServerHandshakeError as error:
        raise Unreachable(
            f"Cannot reach Discord's gateway (HTTP {error.status}).\n"
            f"Ask whoever runs the network to allow WebSockets, and {_HOSTS}."
        ) from None
    except (aiohttp.ClientError, ConnectionError, TimeoutError, discord.GatewayNotFound) as error:
        raise Unreachable(f"Cannot reach Discord: {cause_of(error)}.\nCheck {suspects}.") from None
    except (TypeError, KeyError):
        if client.user:
            raise
        # The login got a reply that is not Discord's JSON, such as a school network's sign-in page.
        raise Unreachable(f"Something that is not Discord answered in its place. Check {suspects}.") from None


@asynccontextmanager
async def logged_in_client(
    settings: Settings, token: str | None, seconds: float = _LOGIN_SECONDS
) -> AsyncIterator[discord.Client]:
    """Log in for at most `seconds`. The client opens no gateway, so it does not disturb a running bot."""
    if settings.api_url:
        use_api(settings.api_url)
    silence_voice_warnings()
    proxy = network.proxy_for(settings)
    async with discord.Client(
        intents=discord.Intents(guilds=True),
        connector=network.connector(),
        proxy=str(proxy) if proxy else None,
    ) as client:
        with explain_discord_faults(client, settings):
            async with asyncio.timeout(seconds):
                await client.login(usable_token(token))
                yield client


class Finding(NamedTuple):
    """Something to change in the portal. With a fault the bot cannot work; the others are advice."""

    subject: str
    text: str
    is_fault: bool = False


def review(application: discord.AppInfo) -> Iterator[Finding]:
    """Find what to change on those of the application's pages that `setup` and `doctor` can see."""
    for_servers, for_users = application.guild_integration_config, application.user_integration_config
    if for_users and not for_servers:
        yield Finding("Installation", "No server can add it. Under Installation, tick Guild Install.", True)
    elif for_users:
        yield Finding(
            "Installation",
            "People can add it to their own accounts, where it has no commands.\n"
            "Under Installation, untick User Install.",
        )
    link = (for_servers and for_servers.oauth2_install_params) or application.install_params
    # A private application has no install link.
    if application.bot_public and link and "bot" not in link.scopes:
        yield Finding(
            "Installation",
            "Discord's own install link adds the commands without the bot, and then no game can start.\n"
            "Under Installation, set Install Link to None, or add the scope bot to Guild Install.",
        )
    if application.bot_require_code_grant:
        yield Finding(
            "Invites", "No invite link can add the bot. Under Bot, turn off Requires OAuth2 Code Grant.", True
        )
    if application.bot_public:
        yield Finding(
            "Public Bot",
            "It is on, so anyone can add the bot to a server, whose data you would then hold.\n"
            "If that is not meant: under Installation set Install Link to None, then under Bot turn it off.",
        )
    if application.interactions_endpoint_url:
        yield Finding(
            "Commands",
            "Discord sends this application's commands to a web address, and not to the bot.\n"
            "Under General Information, clear Interactions Endpoint URL.",
            True,
        )
    if not application.privacy_policy_url:
        yield Finding(
            "Privacy policy",
            "Discord's developer terms ask for one, and the application links to none.\n"
            "Publish docs/privacy.md with your details, and give its address under General Information.",
        )
