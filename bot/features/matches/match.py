"""A match as it is stored, and how its classes stand."""

from fractions import Fraction

from msgspec import Struct
from sqlalchemy import Connection

from bot.engine.state import IDLE_SECONDS, Rules, Standing
from bot.features.matches import queries
from bot.services.narrowing import titled
from bot.storage.tables.matches import OPEN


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

    @property
    def title(self) -> str:
        return titled(self.name, self.part)

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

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


def standings(connection: Connection, match_id: int, rounds: int) -> tuple[Standing, ...]:
    """Best first. A class's score is the mean over its roster, so its size counts for nothing."""
    classes = queries.classes(connection, match_id)
    rosters = queries.roster_sizes(connection, match_id)
    sums = queries.sums(connection, [each.game_id for each in classes if each.game_id], rounds)
    figures = [
        (each, rosters.get(each.channel_id, 0), *sums.get(each.game_id, (0, 0, 0))) for each in classes
    ]
    means = [Fraction(points, roster or 1) for _, roster, points, _, _ in figures]
    table = [
        Standing(
            channel_id=each.channel_id,
            name=each.name,
            place=1 + sum(other > mean for other in means),
            score=float(mean),
            roster=roster,
            took_part=took_part,
            accuracy=solved / (roster * rounds or 1),
        )
        for (each, roster, _, solved, took_part), mean in zip(figures, means, strict=True)
    ]
    return tuple(sorted(table, key=lambda each: (each.place, each.name)))
