"""A piece of homework as it is stored, and a student's work on it."""

from msgspec import Struct

from bot.services.words.narrowing import titled
from bot.storage.tables import CANCELLED, OPEN


class Assignment(Struct, frozen=True):
    """One piece of homework."""

    id: int
    guild_id: int
    channel_id: int
    list_name: str
    words: int
    mode: str
    deck_id: str | None
    due: float
    created_at: float
    remind_at: float | None
    status: str = OPEN
    message_id: int | None = None
    part: str | None = None
    season: int = 1

    @property
    def title(self) -> str:
        return titled(self.list_name, self.part)

    @property
    def is_open(self) -> bool:
        return self.status == OPEN

    @property
    def was_cancelled(self) -> bool:
        return self.status == CANCELLED


class Work(Struct, frozen=True):
    """How far one student has come."""

    user_id: int
    name: str
    moved_on: int
    done: int
    dealt: int  # those done and, once the homework has closed, the rest
    solved: int
    wrong: int
    hints: int


class Finished(Struct, frozen=True):
    """A student's result, once no word is left."""

    solved: int
    words: int
