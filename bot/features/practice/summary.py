"""How one finished game went for one of its players."""

from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, and_, func, select

from bot.features.practice.memory import was_missed
from bot.storage.results import IS_DEALT
from bot.storage.tables.play import results, rounds


class Summary(Struct, frozen=True):
    """One student's results in one game. `words` are those that the student was dealt, in the order of play."""

    words: list[Any]
    points: int
    all_points: list[int]

    @property
    def longest_streak(self) -> int:
        solved = {each.round for each in self.words if each.solved}
        marks = "".join("x" if number in solved else " " for number in range(max(solved, default=0) + 1))
        return max(map(len, marks.split()), default=0)

    @property
    def has_missed(self) -> bool:
        return any(map(was_missed, self.words))


def read_summary(connection: Connection, game_id: int, user_id: int) -> Summary:
    theirs = and_(
        results.c.game_id == rounds.c.game_id, results.c.round == rounds.c.round, results.c.user_id == user_id
    )
    how = (results.c[name] for name in ("solved", "wrong", "hints", "points", "round"))
    query = select(rounds.c.word, rounds.c.meaning, *how).select_from(rounds.join(results, theirs))
    query = query.where(rounds.c.game_id == game_id, IS_DEALT)
    words = list(connection.execute(query.order_by(rounds.c.round)))
    totals = (
        select(func.sum(results.c.points)).where(results.c.game_id == game_id).group_by(results.c.user_id)
    )
    return Summary(words, sum(each.points for each in words), list(connection.scalars(totals)))
