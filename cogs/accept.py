import zlib

import discord
from discord import app_commands

from bot.engine import moves
from bot.engine.reasons import Reason
from bot.engine.state import Round
from bot.engine.typed import storable
from bot.services.refused_answers import most_refused, refused_for, words_that_refused
from bot.services.session import Session
from bot.ui import actions, choices, replies
from bot.ui.access import place_of, require_teacher
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.text import bold, clip
from bot.wording.english import count

_MOST_WORDS = 5  # each has a row of its own


class Accept(Cog):
    """`/scramble accept`: a teacher counts a refused answer as right."""

    async def cog_load(self) -> None:
        accept = self.add_subcommand("accept", "Teachers: count a refused answer as right", self.accept)
        accept.autocomplete("answer")(self._refused_answers)
        self.bot.actions.add(accept=self._word_chosen)

    @app_commands.describe(answer="An answer that was refused for this word or the one before")
    @handled
    async def accept(self, interaction: discord.Interaction, answer: str) -> None:
        require_teacher(self.services, interaction)
        text = storable(answer)
        found = words_that_refused(self.services.sessions, place_of(interaction)[1], text)
        if len(found) == 1:
            await self._accept(interaction, *found[0], text)
            return
        rows = [[_word_button(session, word, text)] for session, word in found[:_MOST_WORDS]]
        question = f"{bold(text)} was given for more than one word. For which is it right?"
        await replies.reply(interaction, question, view=actions.view(*rows))

    async def _word_chosen(
        self, interaction: discord.Interaction, game_id: int, number: int, mark: int
    ) -> None:
        require_teacher(self.services, interaction)
        session = self.move_handler.named(game_id)
        word = session.game.round_numbered(number)
        text = word and next((each for each in refused_for(word) if _mark_of(session, each) == mark), None)
        if not (word and text):
            raise moves.Refusal(Reason.NOBODY_GAVE_IT)
        await self._accept(interaction, session, word, text)

    async def _accept(
        self, interaction: discord.Interaction, session: Session, word: Round, text: str
    ) -> None:
        move = moves.Accept(text, player=self.player(interaction), round=word.number)
        step = await self.move_handler.play(interaction, session, move)
        offers = [await offer(session, step.round, text) for offer in self.bot.accept_offers]
        players = count(len(step.scored), "player")
        await replies.update(
            interaction,
            f"{bold(text)} now counts as right for {bold(word.entry.word)}, for {players} here.",
            view=actions.view([each for each in offers if each]),
        )

    async def _refused_answers(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        if not self.player(interaction).teacher:
            return []
        return choices.matching(most_refused(self.services.sessions, place_of(interaction)[1]), typed)


def _mark_of(session: Session, text: str) -> int:
    """Stand for an answer in a button's id, which holds only numbers."""
    return zlib.crc32(session.deck.key(text).encode())


def _word_button(session: Session, word: Round, text: str) -> actions.Button:
    place = session.origin.activity or f"word {word.number}"
    label = f"{clip(word.entry.word, 40)} ({place}{', game over' if session.game.over else ''})"
    return actions.button(label, "accept", session.id, word.number, _mark_of(session, text))
