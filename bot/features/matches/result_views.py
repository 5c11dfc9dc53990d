"""The card that tells each class how a match ended, and its sending."""

import asyncio
import zlib
from contextlib import suppress
from functools import partial

from bot.features.matches import queries
from bot.features.matches.match import Class, Match
from bot.features.matches.views import draw_chart, standings_card
from bot.language import say, speaking
from bot.services.container import Services
from bot.ui.cards.card import GREY, Card, Part, scene_of
from bot.ui.cards.scenes import Scenes
from bot.ui.languages import Languages
from bot.ui.posting.sender import Sender, Undeliverable
from bot.ui.text import bold, fit, plain


class ResultSender:
    """Tells each class once how a match ended. A class that cannot be reached holds up no other."""

    def __init__(self, services: Services, sender: Sender, scenes: Scenes, languages: Languages) -> None:
        self._services = services
        self._sender = sender
        self._scenes = scenes
        self._languages = languages
        self._telling: set[int] = set()

    async def tell(self, match_id: int) -> None:
        """Tell the classes that have not been told: now, or else when Discord is back."""
        await self._services.deadlines.run((self, match_id), partial(self._tell_unless_busy, match_id))

    async def _tell_unless_busy(self, match_id: int) -> None:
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
        match = await database.read(queries.by_id, match_id)
        if match is None or not untold:
            return
        game_ids = [each.game_id for each in classes if each.game_id]
        words = [] if match.is_live else await database.read(queries.words_played, game_ids)
        with speaking(self._languages.public(match.guild_id)):
            chart = await draw_chart(match, match.standings or ())
            failures = await asyncio.gather(
                *(self._tell_class(match, c, chart, words) for c in untold), return_exceptions=True
            )
        for failure in failures:
            if failure is not None:
                raise failure

    async def _tell_class(self, match: Match, class_: Class, chart: bytes | None, words: list[str]) -> None:
        perfect = any(
            each.channel_id == class_.channel_id and each.accuracy == 1 for each in match.standings or ()
        )
        rows = self._scenes.follow_up_rows(class_.game_id, missed=not perfect) if class_.game_id else []
        # Standings that `accept` has corrected are a new message, which Discord must not drop as a repeat.
        nonce = f"{match.id ^ class_.channel_id:x}-{zlib.crc32(repr(match.standings).encode()):x}"
        # Only a live match that was played out has its classes watching.
        is_awaited = match.is_live and match.standings is not None
        # Translators: What a phone's notification shows.
        lead_in = "" if is_awaited else say("The match {match} has ended.", match=bold(match.name))
        # The second try is for a channel where the bot may post but not attach.
        for picture in dict.fromkeys((chart, None)):
            with suppress(Undeliverable):
                scene = scene_of(_result_card(match, picture, words, rows))
                await self._sender.send(
                    class_.channel_id, nonce=nonce, lead_in=lead_in, **scene.for_sending()
                )
                break
        await self._services.database.write(queries.change_class, match.id, class_.channel_id, told=True)


def _result_card(match: Match, chart: bytes | None, words: list[str], rows: list[Part]) -> Card:
    """Give the standings and the words. A match that was called off gets only a notice: it may be played again."""
    if match.standings is None:
        return Card(GREY, [say("The match {match} was cancelled.", match=bold(match.name))])
    in_a_line = fit((plain(word, 80) + "," for word in words), 1000).replace("\n", " ").removesuffix(",")
    # Translators: A heading, above the words that a match had.
    heading = say("The words were")
    more = [f"**{heading}**\n{in_a_line}" if words else "", *rows]
    return standings_card(match, match.standings, chart, *more)
