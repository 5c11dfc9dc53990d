"""Holds the database and the channel against what the players sent, and what they were told."""

import re
from collections import Counter, defaultdict
from fractions import Fraction

from msgspec import Struct

from tests.faults.lesson import LETTERS
from tests.standin import User

_REFUSALS = (
    "did not count",
    "solved this one already",
    "Slow down",
    "No game is running",
    "game is over",
    "out of guesses",
)
# A board shows all of a player's help so far, so only the verdict on a guess tells one move from another.
_VERDICTS = {"**+": "right", "Wrong": "wrong", "Not that one": "wrong"}


class Sent(Struct, frozen=True):
    student: User
    text: str | None
    handle: object
    is_vote: bool = False

    @property
    def typed(self):
        return hasattr(self.handle, "message")

    @property
    def id(self):
        return self.handle.message.id if self.typed else self.handle.id

    @property
    def told(self):
        """An outcome, "refused", or None if no answer came."""
        if self.typed:
            return "wrong" if self.handle.message.reactions else None
        if self.handle.answered is None:
            return None
        text = self.handle.answered.text
        if any(refusal in text for refusal in _REFUSALS):
            return "refused"
        if self.is_vote:
            assert "You voted" in text or "Skipped" in text, text
            return "voted"
        if "has just ended. Look" in text:
            return "hint" if self.text is None else "swapped"
        if self.text is None:
            signs = {"Hint:": "hint"}
        else:
            signs = {"**+": "right", "so far": "swapped"} if self.text[0].isdigit() else _VERDICTS
        outcomes = [outcome for sign, outcome in signs.items() if sign in text]
        assert outcomes, f"An answer that no player should get: {text}"
        return outcomes[0]


def audit_game(room, sent):
    """For a channel whose one game is over."""
    attempts = {row.discord_id: row for row in room.rows("attempts")}
    results = {(row.round, row.user_id): row for row in room.rows("results")}
    _check_answers(sent, attempts, results)
    _check_results(attempts, results)
    _check_totals(room, results)
    _check_announcements(room, results)


def _check_answers(sent, attempts, results):
    assert attempts.keys() <= {move.id for move in sent}, "A move is stored that nobody made"
    for move in sent:
        row, told = attempts.get(move.id), move.told
        if row:
            assert (row.user_id, row.text) == (move.student.id, move.text)
        if told == "refused":
            assert row is None, f"A refused move counted: {row}"
        elif told:
            assert row and row.outcome == told, f"An answered move ({told}) is lost: {row}"
        if told == "right":
            points = re.search(r"\*\*\+(\d+)", move.handle.answered.text)[1]
            assert int(points) == results[row.round, row.user_id].points


def _check_results(attempts, results):
    tries = defaultdict(Counter)
    for row in attempts.values():
        tries[row.round, row.user_id][row.outcome] += 1
    expected = {
        key: (n["right"], n["wrong"], n["right"] + n["wrong"] + n["swapped"], min(n["hint"], LETTERS - 1))
        for key, n in tries.items()
    }
    stored = {key: (row.solved, row.wrong, row.steps, row.hints) for key, row in results.items() if row.moved}
    assert stored == expected, "Results do not follow from attempts"
    for row in results.values():
        assert row.moved or (row.mark, row.points, row.steps) == ("missed", 0, 0), (
            f"Silence is not a miss: {row}"
        )
        assert bool(row.solved) == (row.mark in ("unaided", "helped")), f"A mark is untrue: {row}"


def _sums(room, results):
    by_student = {
        each: [row for row in results.values() if row.user_id == each.id and row.mark]
        for each in room.students
    }
    return {
        student: (sum(row.points for row in rows), sum(row.solved for row in rows), len(rows))
        for student, rows in by_student.items()
        if rows
    }


def _check_totals(room, results):
    expected = {student.id: sums for student, sums in _sums(room, results).items()}
    for period in ("all", "season", "week"):
        rows = room.school.rows(
            "SELECT user_id, sum(points), sum(solved), sum(played) FROM totals WHERE channel_id = "
            f"{room.channel.id} AND substr(period, 1, {len(period)}) = '{period}' GROUP BY user_id"
        )
        assert {row[0]: tuple(row[1:]) for row in rows} == expected, "Totals do not follow from results"


def _check_announcements(room, results):
    texts = [message.text for message in room.channel.bot_messages]
    rounds = sorted(room.rows("rounds"), key=lambda row: row.round)
    assert room.words_asked() == [row.round for row in rounds], "A puzzle is missing or repeated"
    revealed = [word for text in texts for word in re.findall(r"The word was \*\*(\w+)", text)]
    assert revealed == [row.word for row in rounds], "A result is missing or repeated"
    ids = {student.name: student.id for student in room.students}
    numbers = {row.word: row.round for row in rounds}
    for text in texts:
        if won := re.search(r"The word was \*\*(\w+).*✅ \*\*([^*]+)\*\*: [^\n]*\+(\d+)", text, re.DOTALL):
            assert results[numbers[won[1]], ids[won[2]]].points == int(won[3])


def audit_final_scores(room, ending):
    results = {(row.round, row.user_id): row for row in room.rows("results")}
    scores = {each.name: (points, solved) for each, (points, solved, _) in _sums(room, results).items()}
    ranked = sorted((points for points, _ in scores.values()), reverse=True)
    # The podium has three places, and names nobody as last.
    on_podium = {ranked[0], *(points for points in ranked[:3] if points > ranked[-1])}
    expected = {name: score for name, score in scores.items() if score[0] in on_podium}
    shown = re.findall(r"[🥇🥈🥉] \*\*([^*]+)\*\* ([\d,]+)(?: · (\d+) word)?", ending.text)
    assert {name: int(points.replace(",", "")) for name, points, _ in shown} == {
        name: points for name, (points, _) in expected.items()
    }, ending.text
    # A winner's line is in large type, and has no room for a count of words.
    for name, _, words in shown:
        assert int(words) == expected[name][1] if words else expected[name][0] == ranked[0], ending.text


def audit_match(name, rooms):
    """For a settled match, which every student of these rooms was told they had joined."""
    means = {
        room.channel.name: Fraction(sum(row.points for row in room.rows("results")), len(room.students))
        for room in rooms
    }
    expected = [(each, f"{float(means[each]):,.1f}") for each in sorted(means, key=lambda n: (-means[n], n))]
    assert [row.status for row in rooms[0].school.rows(f"SELECT * FROM matches WHERE name = '{name}'")] == [
        "settled"
    ]
    for room in rooms:
        (final,) = [each for each in room.channel.bot_messages if "Final standings" in each.text]
        assert re.findall(r"\*\*([^*]+)\*\* ([\d,.]+)", final.text) == expected
