"""What `setup` and `doctor` can see of the application's pages in Discord's portal."""

from collections.abc import Iterator
from typing import NamedTuple

import discord


class Finding(NamedTuple):
    """Something to change in the portal. With a fault the bot cannot work; the others are advice."""

    subject: str
    text: str
    is_fault: bool = False


def review(application: discord.AppInfo) -> Iterator[Finding]:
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
