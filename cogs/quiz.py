import discord

from bot.engine import moves
from bot.engine.modes.quiz import MODE
from bot.engine.spelling.tile_text import width_of
from bot.engine.state import Round
from bot.services.session import Session
from bot.ui.actions import button
from bot.ui.cards.card import Part
from bot.ui.cog import ModeCog
from bot.ui.text import plain

# In columns: the widest labels that a phone shows whole, two to a row and one to a row.
_WIDEST_IN_PAIRS = 10
_WIDEST_LABEL = 26
_LONGEST_MEANING = 300


def _keycap(number: int) -> str:
    return f"{number}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}"


class Quiz(ModeCog):
    """The quiz game: a button for each meaning. Its id holds only its place, never whether it is right."""

    mode = MODE
    colour = discord.Colour.blue()

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.actions.add(choose=self._chosen)

    @staticmethod
    def answer_parts(session: Session, round_: Round) -> list[Part]:
        """Draw the choices: short meanings as the buttons, longer ones above a row of numbers."""
        numbered = list(enumerate(round_.choices, 1))
        widest = max(map(width_of, round_.choices))
        fits = widest <= _WIDEST_LABEL and all(text.isprintable() for text in round_.choices)
        buttons = [
            button(
                text if fits else str(number),
                "choose",
                *(session.id, round_.number, number),
                style=discord.ButtonStyle.primary,
                emoji=_keycap(number) if fits else None,
            )
            for number, text in numbered
        ]
        if not fits:
            return [
                *(f"{_keycap(number)} {plain(text, _LONGEST_MEANING)}" for number, text in numbered),
                buttons,
            ]
        across = 2 if widest <= _WIDEST_IN_PAIRS else 1
        return [buttons[at : at + across] for at in range(0, len(buttons), across)]

    async def _chosen(self, interaction: discord.Interaction, game_id: int, round_: int, number: int) -> None:
        move = moves.Guess(str(number), player=self.player(interaction), round=round_)
        await self.move_handler.attempt(interaction, self.move_handler.named(game_id), move)
