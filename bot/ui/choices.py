"""The choices that commands offer as someone types."""

from collections.abc import Iterable

import discord
from discord import app_commands

from bot.engine.modes import all_modes
from bot.services.hub import Services
from bot.services.lists import name_key
from bot.storage.database import StorageUnavailable
from bot.ui.text import clip, length

MODES = [app_commands.Choice(name=name, value=name) for name in all_modes()]

_KIND = discord.ChannelType


class _Channels(app_commands.Transformer[discord.Client]):
    """discord.py's own channel options also name media channels, which Discord's API description lacks."""

    def __init__(self, *more: discord.ChannelType) -> None:
        self._kinds = [_KIND.text, _KIND.news, _KIND.voice, _KIND.forum, *more]

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return self._kinds

    async def transform(self, _: discord.Interaction, value: object, /) -> object:
        return value


Channel = app_commands.Transform[app_commands.AppCommandChannel, _Channels()]
ChannelOrThread = app_commands.Transform[
    app_commands.AppCommandChannel | app_commands.AppCommandThread,
    _Channels(_KIND.public_thread, _KIND.private_thread, _KIND.news_thread),
]


def matching(names: Iterable[str], typed: str) -> list[app_commands.Choice[str]]:
    key = name_key(typed)
    found = [name for name in names if key in name_key(name) and length(name) <= 100]
    found.sort(key=lambda name: not name_key(name).startswith(key))
    return [app_commands.Choice(name=clip(name, 100), value=name) for name in found[:25]]


async def list_names(
    services: Services, interaction: discord.Interaction, typed: str
) -> list[app_commands.Choice[str]]:
    try:
        return matching(await services.lists.names(interaction.guild_id or 0), typed)
    except StorageUnavailable:
        return []
