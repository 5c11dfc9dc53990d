"""Why the engine refuses something. `bot.wording.errors` has a sentence for each reason."""

from enum import Enum, auto

from bot.errors import UserError


class Reason(Enum):
    """The comments name the facts that come with each."""

    # Starting a game
    NOTHING_TO_SCRAMBLE = auto()
    NO_MEANINGS = auto()  # mode
    TOO_FEW_MEANINGS = auto()  # mode

    # A player's moves
    GAME_OVER = auto()
    TOO_LATE = auto()
    PAUSED = auto()
    SOLVED_ALREADY = auto()
    OUT_OF_GUESSES = auto()
    TYPED_IN_PUBLIC = auto()
    NO_GUESSES = auto()  # mode
    NO_LETTERS = auto()  # mode
    TOO_FAST = auto()  # guesses, seconds
    NOT_A_CHOICE = auto()  # choices
    NO_SWAPS = auto()
    NOT_TWO_INDEXES = auto()
    SAME_INDEX = auto()  # index
    NOT_AN_INDEX = auto()  # given
    INDEX_OUT_OF_RANGE = auto()  # given, last
    NO_HINTS = auto()
    MOVES_BY_SWAPS = auto()
    NOTHING_TO_SHUFFLE = auto()
    NOT_YES_OR_NO = auto()
    ANSWERED_ALREADY = auto()

    # Setting the pace
    HOST_ENDS = auto()
    HOST_SKIPS = auto()
    HOST_MOVES_ON = auto()
    HOST_STOPS = auto()
    HOST_PAUSES = auto()
    HOST_RESUMES = auto()
    HOST_ADDS_TIME = auto()
    OLD_BUTTON = auto()
    JUST_ENDED = auto()  # number
    NOTHING_TO_SKIP = auto()
    PAUSED_ALREADY = auto()
    NOT_PAUSED = auto()
    NO_TIMER = auto()
    TEACHER_ACCEPTS = auto()
    NOBODY_GAVE_IT = auto()

    # An endless game
    NO_TIME_LIMIT = auto()

    # Choosing units. Each has `names`, the first of the list's own, and `total`.
    UNITS_TOO_LONG = auto()
    NO_UNIT_NAMED = auto()
    UNIT_UNCLEAR = auto()  # given
    NO_SUCH_UNIT = auto()  # given


class EngineError(UserError):
    """A reason and its facts, worded when it is shown. Code above the engine may give a `Phrase` instead."""

    def __init__(self, reason: object, /, **facts: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.facts = facts
