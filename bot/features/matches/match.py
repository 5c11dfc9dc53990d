"""A match as it is stored, and how its classes stand."""

from fractions import Fraction

from msgspec import Struct
from sqlalchemy import Connection

from bot.engine.state import IDLE_SECONDS, Rules, Standing
from bot.features.matches import queries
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
    closes_list: bool = False
    season: int = 1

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
    sums = queries.sums(connection, match_id, rounds)
    means = {channel_id: Fraction(row.points, rosters[channel_id]) for channel_id, row in sums.items()}
    table = []
    for each in classes:
        row, mean = sums.get(each.channel_id), means.get(each.channel_id, 0)
        table.append(
            Standing(
                channel_id=each.channel_id,
                name=each.name,
                place=1 + sum(other > mean for other in means.values()),
                score=float(mean),
                roster=rosters.get(each.channel_id, 0),
                took_part=row.took_part if row else 0,
                accuracy=row.solved / row.dealt if row and row.dealt else 0.0,
            )
        )
    return tuple(sorted(table, key=lambda each: (each.place, each.name)))
