"""Everything that can happen to a game, and what comes of it."""

from enum import StrEnum

from msgspec import Struct

from bot.engine.state import SYSTEM, Game, Play, Player, Round, Standing
from bot.errors import UserError


class Move(Struct, frozen=True, kw_only=True):
    player: Player = SYSTEM
    round: int | None = None  # None when the move names no word, as a slash command does not


class Attempt(Move, frozen=True, kw_only=True):
    """A player's move on a word."""

    in_public: bool = False  # typed where others can read it
    before_puzzle: bool = False  # sent before the latest puzzle appeared


class Guess(Attempt, frozen=True):
    text: str


class Swap(Attempt, frozen=True):
    """The indexes come as they were given, so that a bad one is named in one place."""

    first: int | str
    second: int | str


class AskMeaning(Attempt, frozen=True):
    pass


class AskHint(Attempt, frozen=True):
    pass


class Leave(Move, frozen=True):
    pass


class Join(Move, frozen=True):
    pass


class Continue(Move, frozen=True):
    yes: bool


class Skip(Move, frozen=True):
    pass


class Next(Move, frozen=True):
    pass


class Stop(Move, frozen=True):
    pass


class Pause(Move, frozen=True):
    pass


class Resume(Move, frozen=True):
    pass


class MoreTime(Move, frozen=True):
    seconds: int


class Accept(Move, frozen=True):
    text: str


class Delivered(Move, frozen=True):
    """A scene's message has reached the channel."""

    scene: int
    message_id: int


class Tick(Move, frozen=True):
    """A deadline may have passed. A stale tick does nothing."""


class Downtime(Move, frozen=True):
    seconds: float


class Reveal(Move, frozen=True):
    standings: tuple[Standing, ...]


class Abandon(Move, frozen=True):
    """End without a word to anyone: the channel is gone, or the game has been replaced."""


class Forget(Move, frozen=True):
    player_id: int


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    OTHER_WORD = "other_word"
    SWAPPED = "swapped"
    MEANING = "meaning"
    MEANING_ALREADY_POSTED = "meaning_again"
    HINT = "hint"
    NOT_COUNTED = "not_counted"
    DONE = "done"


class Scored(Struct, frozen=True):
    """A player's result for a word, and how it differs from what was last reported for it."""

    player_id: int
    round: Round
    play: Play
    more_points: int
    more_solved: int
    more_played: int


class Step(Struct, frozen=True):
    game: Game
    outcome: Outcome
    round: Round  # the one that the move counted for, as it is afterwards
    scored: tuple[Scored, ...] = ()
    closed: tuple[Round, ...] = ()
    accepted: tuple[str, ...] = ()  # the guesses, as they were typed, that now count as right


class Refusal(UserError):
    """A move that the rules do not allow. It changes nothing."""


class QuietRefusal(Refusal):
    """A refusal not worth a public reply: the move came late, or the player has been told already."""
