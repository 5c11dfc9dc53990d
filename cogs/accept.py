from collections import Counter

import discord
from discord import app_commands

from bot.engine import moves
from bot.engine.pace import round_that_refused
from bot.engine.typed import storable
from bot.errors import UserError
from bot.services.session import Session
from bot.ui import actions, choices, replies
from bot.ui.access import place_of, require_teacher
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.text import bold
from bot.wording.english import count


class Accept(Cog):
    """`/scramble accept`: a teacher counts a refused answer as right."""

    async def cog_load(self) -> None:
        accept = self.add_subcommand("accept", "Teachers: count a refused answer as right", self.accept)
        accept.autocomplete("answer")(self._refused_answers)

    @app_commands.describe(answer="An answer that was refused for this word or the one before")
    @handled
    async def accept(self, interaction: discord.Interaction, answer: str) -> None:
        require_teacher(self.services, interaction)
        text, games = storable(answer), self._games(interaction)
        if not games:
            raise UserError(
                "No game has been played here in the last 15 minutes, so there is nothing to accept."
            )
        session = next((each for each in games if round_that_refused(each.game, each.deck, text)), games[0])
        step = await self.move_handler.play(
            interaction, session, moves.Accept(text, player=self.player(interaction))
        )
        offers = [await offer(session, step.round, text) for offer in self.bot.accept_offers]
        await replies.reply(
            interaction,
            f"{bold(answer)} now counts as right, for {count(len(step.scored), 'player')} here.",
            view=actions.view([each for each in offers if each]),
        )

    async def _refused_answers(self, interaction: discord.Interaction, typed: str) -> choices.Offers:
        if not self.player(interaction).teacher:
            return []
        rounds = (word for each in self._games(interaction) for word in (each.game.round, each.game.previous))
        plays = (play for word in rounds if word for play in word.plays.values())
        given = Counter(each.text.lower() for play in plays for each in play.refused)
        return choices.matching((text for text, _ in given.most_common()), typed)

    def _games(self, interaction: discord.Interaction) -> list[Session]:
        """This channel's public games, running or lately ended, the one played last first."""
        here = self.services.sessions.in_channel(place_of(interaction)[1])
        public = [each for each in reversed(here) if each.origin.owner_id is None]
        return sorted(public, key=lambda each: -each.game.active_at)
