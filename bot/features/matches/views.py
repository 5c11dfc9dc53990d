"""A match's lobby and its final standings."""

import asyncio
import io
import logging
from contextlib import suppress
from functools import partial
from typing import Any

import discord

from bot.documents.charts import Bar, standings_chart
from bot.engine.phrases import count
from bot.engine.state import Standing
from bot.engine.wording import farewell
from bot.features.matches import queries
from bot.features.matches.match import Match
from bot.services.container import Services
from bot.services.session import Session
from bot.services.workers import in_worker
from bot.storage.statements import from_row
from bot.ui import actions, results
from bot.ui.scene import Scene
from bot.ui.scenes import GOLD, GREY, Scenes
from bot.ui.sender import Sender, TryLater, Undeliverable
from bot.ui.text import bold, clip, fit, plain, timestamp

_log = logging.getLogger(__name__)

_CHART = "standings.png"
_RETRY_SECONDS = 15


def about(match: Match) -> str:
    terms = f"{match.mode} · {count(match.rounds, 'word')} · {match.seconds} s each"
    terms = f"{plain(match.part)} · {terms}" if match.part else terms
    return terms if match.due is None else f"{terms}\nCloses {timestamp(match.due)}"


def lobby(match: Match, joined: int) -> dict[str, Any]:
    lines = [
        about(match),
        "Your class scores the average of all who join, so every answer counts.",
        f"**{joined} joined**",
    ]
    embed = discord.Embed(title=f"🏁 {plain(match.name)}", description="\n".join(lines), colour=GOLD)
    join = actions.button("Join", "match_join", match.id, style=discord.ButtonStyle.success)
    return {"embed": embed, "view": actions.view([join])}


def class_ending(session: Session) -> Scene:
    text = "This class has finished. The final standings come when the match closes."
    return Scene([discord.Embed(title=farewell(session.game), description=text, colour=GOLD)])


def standings_embed(match: Match, table: tuple[Standing, ...]) -> discord.Embed:
    heading = "Standings so far" if match.is_open else "Final standings"
    text = (
        fit(results.standings(table), 4000) or "No class has joined. Run `/match join` in a class's channel."
    )
    embed = discord.Embed(title=f"{heading}: {plain(match.name)}", description=text, colour=GOLD)
    return embed.set_footer(text="Scores are average points for each student.")


async def draw_chart(match: Match, table: tuple[Standing, ...]) -> bytes | None:
    """The text holds the same figures, so a chart that cannot be drawn is left out."""
    if not table:
        return None
    bars = [Bar(each.name, round(each.score, 1), f"{each.accuracy:.0%} right") for each in table]
    try:
        return await in_worker(standings_chart, clip(match.name, 100), bars)
    except Exception:
        _log.exception("Could not draw a match's chart")
        return None


def with_chart(embed: discord.Embed, chart: bytes | None) -> dict[str, Any]:
    if chart is None:
        return {"embed": embed}
    pictured = embed.copy().set_image(url=f"attachment://{_CHART}")
    return {"embed": pictured, "file": discord.File(io.BytesIO(chart), _CHART)}


class ResultSender:
    """Tells each class once how a match ended. A class that cannot be reached holds up no other."""

    def __init__(self, services: Services, sender: Sender, scenes: Scenes) -> None:
        self._services = services
        self._sender = sender
        self._scenes = scenes
        self._telling: set[int] = set()

    async def tell(self, match_id: int) -> None:
        if match_id in self._telling:
            return
        self._telling.add(match_id)
        try:
            await self._tell_all(match_id)
        finally:
            self._telling.discard(match_id)

    async def _tell_all(self, match_id: int) -> None:
        database = self._services.database
        classes = await database.read(queries.classes, match_id)
        untold = [each for each in classes if not each.told]
        if not untold:
            return
        match = from_row(Match, await database.read(queries.by_id, match_id))
        chart = None
        if match.standings is None:
            embed = discord.Embed(description=f"The match {bold(match.name)} was cancelled.", colour=GREY)
        else:
            embed = standings_embed(match, match.standings)
            chart = await draw_chart(match, match.standings)
        if not match.is_live and (
            words := await database.read(queries.words_played, [c.game_id for c in classes])
        ):
            text = fit((plain(word, 80) + "," for word in words), 1024).replace("\n", " ").removesuffix(",")
            embed.add_field(name="The words were", value=text)
        for failure in await asyncio.gather(
            *(self._tell_class(match, c, embed, chart) for c in untold), return_exceptions=True
        ):
            if isinstance(failure, TryLater):
                retry = partial(self.tell, match_id)
                self._services.deadlines.set((self, match_id), self._services.now() + _RETRY_SECONDS, retry)
            elif failure is not None:
                raise failure

    async def _tell_class(self, match: Match, class_: Any, embed: discord.Embed, chart: bytes | None) -> None:
        # The second try is for a channel where the bot may post but not attach.
        for picture in dict.fromkeys((chart, None)):
            with suppress(Undeliverable):
                view = actions.view(self._scenes.follow_up_buttons(class_.game_id) if class_.game_id else [])
                nonce = f"{match.id ^ class_.channel_id:x}-end"
                await self._sender.send(
                    class_.channel_id, nonce=nonce, view=view, **with_chart(embed, picture)
                )
                break
        await self._services.database.write(queries.change_class, match.id, class_.channel_id, told=True)
