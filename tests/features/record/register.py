"""A teacher's paper register of a term, and the figures that follow from it. It uses none of the bot's code."""

from collections import namedtuple
from dataclasses import dataclass, field

Line = namedtuple("Line", "work student word solved unaided points day")


@dataclass
class Go:
    """What one person did on one word."""

    asked: bool = False
    hints: int = 0
    wrong: int = 0
    solved: bool = False
    day: object = None


@dataclass
class Word:
    text: str
    goes: dict = field(default_factory=dict)
    played_out: bool = False


@dataclass(eq=False)
class Work:
    """One class's game, part in a match, homework or daily word."""

    kind: str
    channel: int
    id: int = 0
    is_race: bool = False
    asks_to_go_on: bool = False
    by_student: bool = False
    roster: set = field(default_factory=set)  # of a match, or of homework when it closed
    words: list = field(default_factory=list)
    is_open: bool = True

    def movers(self):
        return {who for word in self.words for who in word.goes}

    def missed_by(self, word):
        if self.kind == "homework":
            return word.goes.keys() & word.skipped_by | self.roster
        if not word.played_out:
            return set()
        if self.is_race and any(go.solved for go in word.goes.values()):
            return {who for who, go in word.goes.items() if go.wrong}
        if self.kind == "daily":
            return set(word.goes)
        return self.roster if self.kind == "match" else self.movers()

    def lines(self):
        for word in self.words:
            solvers = {who: go for who, go in word.goes.items() if go.solved}
            for who, go in solvers.items():
                helps = go.asked + go.hints + go.wrong
                yield Line(self, who, word.text, True, not helps, 100 - 10 * helps, go.day)
            for who in self.missed_by(word) - solvers.keys():
                yield Line(self, who, word.text, False, False, 0, None)


@dataclass
class HomeworkWord(Word):
    skipped_by: set = field(default_factory=set)


def solved_of(lines):
    return sum(line.solved for line in lines), len(lines)


def leaderboard_points(lines):
    """Of one student's lines, in the order of play."""
    once_a_day = {}
    for line in lines:
        if line.work.by_student and line.solved:
            once_a_day.setdefault((line.day, line.word), line.points)
    return sum(once_a_day.values()) + sum(line.points for line in lines if not line.work.by_student)
