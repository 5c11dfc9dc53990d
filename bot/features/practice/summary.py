"""How one finished game went for one of its players."""

from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, and_, func, select

from bot.engine.state import Ending
from bot.features.practice.memory import was_missed
from bot.storage.tables.play import results, rounds


class Summary(Struct, frozen=True):
    """`words` are rows in the order of play. Where the student made no move, their columns are None."""

    words: list[Any]
    points: int
    all_points: list[int]

    @property
    def longest_streak(self) -> int:
        return max(map(len, "".join("x" if each.solved else " " for each in self.words).split()), default=0)

    @property
    def has_missed(self) -> bool:
        return any(map(was_missed, self.words))


def read_summary(connection: Connection, game_id: int, user_id: int) -> Summary:
    theirs = and_(
        results.c.game_id == rounds.c.game_id, results.c.round == rounds.c.round, results.c.user_id == user_id
    )
    how = (results.c[name] for name in ("solved", "wrong", "hints", "points"))
    query = select(rounds.c.word, rounds.c.meaning, *how).select_from(rounds.outerjoin(results, theirs))
    # A word that was cut off may never have been revealed.
    query = query.where(rounds.c.game_id == game_id, (rounds.c.ending != Ending.STOPPED) | results.c.solved)
    words = list(connection.execute(query.order_by(rounds.c.round)))
    totals = (
        select(func.sum(results.c.points)).where(results.c.game_id == game_id).group_by(results.c.user_id)
    )
    return Summary(words, sum(each.points or 0 for each in words), list(connection.scalars(totals)))
