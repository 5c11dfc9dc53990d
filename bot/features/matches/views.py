"""A match's lobby and its final standings."""

import asyncio
import logging
import zlib
from contextlib import suppress
from functools import partial
from typing import Any

import discord

from bot.documents.charts import Bar, standings_chart
from bot.engine.entries import Entry
from bot.engine.marks import percent
from bot.engine.state import Standing
from bot.features.matches import queries
from bot.features.matches.match import Match
from bot.language import current_language, say, say_count, speaking
from bot.services.container import Services
from bot.services.heavy import TooBusy
from bot.services.lists import WordList
from bot.services.narrowing import worded_part
from bot.services.session import Session
from bot.services.workers import in_worker
from bot.storage.statements import from_row
from bot.ui import actions
from bot.ui.cards import results
from bot.ui.cards.card import GOLD, GREY, Card, Part, Picture, scene_of
from bot.ui.cards.scenes import Scenes
from bot.ui.languages import Languages
from bot.ui.sender import Sender, TryLater, Undeliverable
from bot.ui.text import bold, clip, fit, plain, timestamp
from bot.wording.play import farewell

_log = logging.getLogger(__name__)

_CHART = "standings.png"
_RETRY_SECONDS = 15


def about(match: Match) -> str:
    words = say_count("{n} word", "{n} words", match.rounds)
    # Translators: Seconds for each word.
    terms = " · ".join((match.mode, words, say("{seconds} s each", seconds=match.seconds)))
    terms = f"{plain(worded_part(match.part))} · {terms}" if match.part else terms
    # Translators: Of a match. Discord fills in {date}.
    return terms if match.due is None else terms + "\n" + say("Closes {date}", date=timestamp(match.due))


def secrecy_note(words: WordList) -> str:
    kept = "Until the match closes, no other game here deals or shows these words."
    if words.builtin:
        return f"{kept}\n⚠️ A built-in list is public, so students can look it up. For marks, upload your own."
    return kept


def lobby(match: Match, joined: int) -> dict[str, Any]:
    # Translators: How many students have joined a match.
    so_far = say_count("{n} joined", "{n} joined", joined)
    lines = [
        about(match),
        say("Your class scores the average of all who join, so every answer counts."),
        f"**{so_far}**",
    ]
    embed = discord.Embed(title=f"🏁 {plain(match.name)}", description="\n".join(lines), colour=GOLD)
    # Translators: A button.
    join = actions.button(say("Join"), "match_join", match.id, style=discord.ButtonStyle.success)
    # Translators: A button on a match's lobby, which only a teacher may press.
    start = actions.button(say("Start (teacher)"), "match_start", match.id)
    is_playing = match.is_live and match.status != "lobby"
    return {"embed": embed, "view": actions.view([join] if is_playing else [join, start])}


def class_ending(session: Session) -> Card:
    text = say("This class has finished. The final standings come when the match closes.")
    return Card(GOLD, [f"**{farewell(session.game)}**", text])


def standings_card(match: Match, table: tuple[Standing, ...], chart: bytes | None, *more: Part) -> Card:
    name = plain(match.name)
    heading = (
        say("Standings so far: {match}", match=name)
        if match.is_open
        else say("Final standings: {match}", match=name)
    )
    lines = results.standings(table) or [say("No class has joined. Run `/match join` in a class's channel.")]
    picture = Picture(_CHART, chart, say("The standings as a bar chart")) if chart else None
    note = "-# " + say("Scores are average points for each student.")
    return Card(GOLD, [f"### {heading}", *lines, picture, note, *more])


def _result_card(match: Match, chart: bytes | None, words: list[str], rows: list[Part]) -> Card:
    listed = fit((plain(word, 80) + "," for word in words), 1000).replace("\n", " ").removesuffix(",")
    # Translators: A heading, above the words that a match had.
    heading = say("The words were")
    more = [f"**{heading}**\n{listed}" if words else "", *rows]
    if match.standings is None:
        return Card(GREY, [say("The match {match} was cancelled.", match=bold(match.name)), *more])
    return standings_card(match, match.standings, chart, *more)


async def draw_chart(match: Match, table: tuple[Standing, ...]) -> bytes | None:
    """The text holds the same figures, so a chart that cannot be drawn is left out."""
    if not table:
        return None
    bars = [
        # Translators: The share of words that a class solved. Keep it short: it is drawn in a chart.
        Bar(each.name, round(each.score, 1), say("{percent}% right", percent=percent(each.accuracy)))
        for each in table
    ]
    try:
        return await in_worker(standings_chart, clip(match.name, 100), bars, current_language())
    except TooBusy:
        return None
    except Exception:
        _log.exception("Could not draw a match's chart")
        return None


class ResultSender:
    """Tells each class once how a match ended. A class that cannot be reached holds up no other."""

    def __init__(self, services: Services, sender: Sender, scenes: Scenes, languages: Languages) -> None:
        self._services = services
        self._sender = sender
        self._scenes = scenes
        self._languages = languages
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
        words = (
            [] if match.is_live else await database.read(queries.words_played, [c.game_id for c in classes])
        )
        with speaking(self._languages.public(match.guild_id)):
            chart = await draw_chart(match, match.standings or ())
            secrets = self._services.secret_words.in_server(match.guild_id)
            words = [word for word in words if not secrets.hides(Entry(word))]
            failures = await asyncio.gather(
                *(self._tell_class(match, c, chart, words) for c in untold), return_exceptions=True
            )
        for failure in failures:
            if isinstance(failure, TryLater):
                retry = partial(self.tell, match_id)
                self._services.deadlines.set((self, match_id), self._services.now() + _RETRY_SECONDS, retry)
            elif failure is not None:
                raise failure

    async def _tell_class(self, match: Match, class_: Any, chart: bytes | None, words: list[str]) -> None:
        perfect = any(
            each.channel_id == class_.channel_id and each.accuracy == 1 for each in match.standings or ()
        )
        rows = self._scenes.follow_up_rows(class_.game_id, missed=not perfect) if class_.game_id else []
        # Standings that `accept` has corrected are a new message, which Discord must not drop as a repeat.
        nonce = f"{match.id ^ class_.channel_id:x}-{zlib.crc32(repr(match.standings).encode()):x}"
        # The second try is for a channel where the bot may post but not attach.
        for picture in dict.fromkeys((chart, None)):
            with suppress(Undeliverable):
                scene = scene_of(_result_card(match, picture, words, rows))
                await self._sender.send(class_.channel_id, nonce=nonce, **scene.for_sending())
                break
        await self._services.database.write(queries.change_class, match.id, class_.channel_id, told=True)
