"""A match, its classes and its students, as they are stored."""

from msgspec import Struct

from bot.engine.state import IDLE_SECONDS, Rules, Standing
from bot.storage.tables import OPEN_MATCH


class Match(Struct, frozen=True):
    """One row of the `matches` table."""

    id: int
    guild_id: int
    key: str
    name: str
    list_name: str
    deck_id: str | None
    mode: str
    rounds: int
    seconds: int
    speed_bonus: bool
    seed: int
    due: float | None
    status: str
    created_at: float
    standings: tuple[Standing, ...] | None = None
    part: str | None = None
    closes_list: bool = False
    season: int = 1

    @property
    def is_open(self) -> bool:
        return self.status in OPEN_MATCH

    @property
    def is_live(self) -> bool:
        return self.due is None

    @property
    def rules(self) -> Rules:
        return Rules(
            self.mode,
            self.rounds,
            self.seconds,
            everyone=True,
            speed_bonus=self.speed_bonus,
            idle_seconds=None if self.is_live else IDLE_SECONDS,
            ranked="always",
            roster=True,
            lockstep=self.is_live,
            sealed=not self.is_live,
        )


class Class(Struct, frozen=True):
    """A class that has entered a match."""

    channel_id: int
    name: str
    game_id: int | None
    told: bool
    lobby_id: int | None


class Entrant(Struct, frozen=True):
    """A student who has joined a match."""

    user_id: int
    channel_id: int
    name: str
