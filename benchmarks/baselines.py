"""Bare discord.py bots with no rules or storage, to measure against: `python -m benchmarks.baselines NAME`.

The answer is always ANSWER and a win leaves the game running, so one game serves a whole benchmark.
A channel called GAME_CHANNEL has a game from the start.
They read DISCORD_TOKEN, DISCORD_API_URL and, to run as shards, SHARD_COUNT and SHARD_IDS.
Given WRONG_CARD, a card's components as JSON, they answer a wrong slash guess with that card.
"""

import asyncio
import json
import os
import sys
from typing import Any

import discord
from discord import app_commands, ui

from bot.discord_internals import discover_gateway, use_api

ANSWER = "pumpkin"
GAME_CHANNEL = "game"
PUZZLE = "Unscramble: kinpump"
WIN = "got it!"
WRONG = "Not quite."


def _item(part: dict[str, Any]) -> ui.Item[Any]:
    match discord.ComponentType(part["type"]):
        case discord.ComponentType.container:
            return ui.Container(*map(_item, part["components"]), accent_colour=part["accent_color"])
        case discord.ComponentType.action_row:
            return ui.ActionRow(*map(_item, part["components"]))
        case discord.ComponentType.button:
            style = discord.ButtonStyle(part["style"])
            return ui.Button(label=part["label"], custom_id=part["custom_id"], style=style)
    return ui.TextDisplay(part["content"])


def _view(card: list[dict[str, Any]]) -> ui.LayoutView:
    """Made for each reply, as a board differs for each player."""
    view = ui.LayoutView(timeout=None)
    for part in card:
        view.add_item(_item(part))
    view.stop()
    return view


class _Baseline(discord.AutoShardedClient):
    def __init__(self, **sharding: Any) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=True)
        super().__init__(intents=intents, max_messages=None, guild_ready_timeout=0.1, **sharding)
        self.answers: dict[int | None, str] = {}

    async def setup_hook(self) -> None:
        await discover_gateway(self)
        card = json.loads(os.environ.get("WRONG_CARD", "null"))
        scramble = app_commands.Group(name="scramble", description="Play a word game")

        @scramble.command(description="Start a game")
        async def start(interaction: discord.Interaction) -> None:
            self.begin(interaction.channel_id)
            await interaction.response.send_message(PUZZLE)

        @scramble.command(description="Guess the word")
        async def guess(interaction: discord.Interaction, word: str) -> None:
            right = word.casefold() == self.answers.get(interaction.channel_id)
            if card and not right:
                await interaction.response.send_message(view=_view(card), ephemeral=True)
            else:
                await interaction.response.send_message(f"You {WIN}" if right else WRONG, ephemeral=True)

        tree = app_commands.CommandTree(self)
        tree.add_command(scramble)
        await tree.sync()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        for channel in guild.channels:
            if channel.name == GAME_CHANNEL:
                self.begin(channel.id)

    def begin(self, channel_id: int | None) -> None:
        self.answers[channel_id] = ANSWER


async def _announce(message: discord.Message) -> None:
    await message.channel.send(f"{message.author.display_name} {WIN}")


class _Floor(_Baseline):
    """One look-up for each message, before a task is made for it, and silence until someone wins."""

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event != "message" or args[0].content.casefold() == self.answers.get(args[0].channel.id):
            super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message) -> None:
        await _announce(message)


class _ReplyAll(_Baseline):
    """Replies to every wrong guess, so a win queues behind them at the channel's rate limit."""

    async def on_message(self, message: discord.Message) -> None:
        answer = self.answers.get(message.channel.id)
        if answer is None or message.author.bot:
            return
        if message.content.casefold() == answer:
            await _announce(message)
        else:
            await message.reply(WRONG)


class _WaitFor(_Baseline):
    """Keeps one listener for each game, so every message is shown to every game."""

    def __init__(self, **sharding: Any) -> None:
        super().__init__(**sharding)
        self._games: set[asyncio.Task[None]] = set()

    def begin(self, channel_id: int | None) -> None:
        if channel_id not in self.answers:
            self._games.add(asyncio.create_task(self._play(channel_id)))
        super().begin(channel_id)

    async def _play(self, channel_id: int | None) -> None:
        def wins(message: discord.Message) -> bool:
            return message.channel.id == channel_id and message.content.casefold() == ANSWER

        while True:
            await _announce(await self.wait_for("message", check=wins))


_BOTS: dict[str, type[_Baseline]] = {"floor": _Floor, "wait_for": _WaitFor, "reply_all": _ReplyAll}


def _main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in _BOTS:
        sys.exit(f"Usage: python -m benchmarks.baselines {{{','.join(_BOTS)}}}")
    url, token = os.environ.get("DISCORD_API_URL"), os.environ.get("DISCORD_TOKEN")
    if not url or not token:
        sys.exit(
            "Set DISCORD_API_URL and DISCORD_TOKEN to the stand-in's: these bots are not for Discord itself."
        )
    use_api(url)
    sharding: dict[str, Any] = {}
    if count := os.environ.get("SHARD_COUNT"):
        sharding["shard_count"] = int(count)
    if ids := os.environ.get("SHARD_IDS"):
        sharding["shard_ids"] = [int(shard) for shard in ids.split(",")]
    _BOTS[sys.argv[1]](**sharding).run(token)


if __name__ == "__main__":
    _main()
