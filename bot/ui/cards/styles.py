"""What a mode or a feature can change about its games' cards."""

from collections.abc import Callable
from typing import Protocol

import discord
from msgspec import Struct

from bot.engine.state import Round
from bot.services.session import Session
from bot.ui.actions import Button
from bot.ui.cards.card import Card, Part


class ModeStyle(Protocol):
    """What a mode's cog adds to the cards."""

    colour: discord.Colour

    def answer_parts(self, session: Session, round_: Round) -> list[Part]: ...

    def board_rows(
        self, session: Session, round_: Round, player_id: int, held: int | None
    ) -> list[list[Button]]: ...


class KindStyle(Struct, frozen=True):
    """How one feature's games look different from those of `/scramble start`."""

    ending: Callable[[Session], Card | None] | None = None  # in place of the podium
    stop_action: str = "stop"  # for the Stop button of a private game
    single_word: bool = False  # no count of words, and no buttons to set the pace
    lead_in: str = ""  # the `translatable` line that notifies a channel of a game that starts by itself
