"""How one finished game went for one of its players."""

from msgspec import Struct
from sqlalchemy import Connection, false, func, select

from bot.features.practice.queries import GoInGame, words_of
from bot.storage.roster import teaches
from bot.storage.tables import results


class Summary(Struct, frozen=True):
    """One student's results in one game. `words` are those that the student was dealt, in the order of play."""

    words: list[GoInGame]
    points: int
    all_points: list[int]  # each student's; none if it is a teacher who asks, as a teacher takes no place
    has_missed: bool

    @property
    def longest_streak(self) -> int:
        solved = {each.round for each in self.words if each.solved}
        marks = "".join("x" if number in solved else " " for number in range(max(solved, default=0) + 1))
        return max(map(len, marks.split()), default=0)


def read_summary(connection: Connection, game_id: int, user_id: int) -> Summary:
    played = words_of(connection, game_id, user_id)
    words = [each for each in played if each.is_dealt]
    query = select(results.c.user_id, func.sum(results.c.points)).group_by(results.c.user_id)
    is_student = ~func.coalesce(teaches(results), false())
    points = dict(connection.execute(query.where(results.c.game_id == game_id, is_student)).all())
    return Summary(
        words,
        sum(each.points for each in words),
        list(points.values()) if user_id in points else [],
        has_missed=any(each.needs_practice for each in played),
    )
