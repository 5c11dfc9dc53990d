"""A bare discord.py bot with no rules or storage, to measure against: `python -m benchmarks.floor`.

The answer is always ANSWER and a win leaves the game running, so one game serves a whole benchmark.
A channel called GAME_CHANNEL has a game from the start.
It reads DISCORD_TOKEN, DISCORD_API_URL and, to run as shards, SHARD_COUNT and SHARD_IDS.
So that it sends what the real bot sends, it can be given that bot's cards as JSON: WRONG_CARD answers a wrong
slash guess, and WIN_CARD announces a typed win, with the pictures in WIN_FILES (in base 64, by name).
"""

import base64
import io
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
        case discord.ComponentType.media_gallery:
            (item,) = part["items"]
            return ui.MediaGallery(
                discord.MediaGalleryItem(item["media"]["url"], description=item["description"])
            )
        case discord.ComponentType.separator:
            return ui.Separator()
    return ui.TextDisplay(part["content"])


def _view(card: list[dict[str, Any]]) -> ui.LayoutView:
    """Build a card anew for each message, as the real bot's differ each time."""
    view = ui.LayoutView(timeout=None)
    for part in card:
        view.add_item(_item(part))
    view.stop()
    return view


class _Floor(discord.AutoShardedClient):
    """One look-up for each message, before a task is made for it, and silence until someone wins."""

    def __init__(self, **sharding: Any) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=True)
        super().__init__(intents=intents, max_messages=None, guild_ready_timeout=0.1, **sharding)
        self.answers: dict[int | None, str] = {}
        self._win_card = json.loads(os.environ.get("WIN_CARD", "null"))
        files = json.loads(os.environ.get("WIN_FILES", "{}"))
        self._win_files = {name: base64.b64decode(data) for name, data in files.items()}

    async def setup_hook(self) -> None:
        await discover_gateway(self)
        card = json.loads(os.environ.get("WRONG_CARD", "null"))
        scramble = app_commands.Group(name="scramble", description="Play a word game")

        @scramble.command(description="Start a game")
        async def start(interaction: discord.Interaction) -> None:
            self.answers[interaction.channel_id] = ANSWER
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
        self.answers |= {channel.id: ANSWER for channel in guild.channels if channel.name == GAME_CHANNEL}

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event != "message" or args[0].content.casefold() == self.answers.get(args[0].channel.id):
            super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message) -> None:
        if self._win_card:
            files = [discord.File(io.BytesIO(data), name) for name, data in self._win_files.items()]
            await message.channel.send(view=_view(self._win_card), files=files)
        else:
            await message.channel.send(f"{message.author.display_name} {WIN}")


def _main() -> None:
    url, token = os.environ.get("DISCORD_API_URL"), os.environ.get("DISCORD_TOKEN")
    if not url or not token:
        sys.exit(
            "Set DISCORD_API_URL and DISCORD_TOKEN to the stand-in's: this bot is not for Discord itself."
        )
    use_api(url)
    sharding: dict[str, Any] = {}
    if count := os.environ.get("SHARD_COUNT"):
        sharding["shard_count"] = int(count)
    if ids := os.environ.get("SHARD_IDS"):
        sharding["shard_ids"] = [int(shard) for shard in ids.split(",")]
    _Floor(**sharding).run(token)


if __name__ == "__main__":
    _main()
