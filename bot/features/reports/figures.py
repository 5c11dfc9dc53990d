"""The totals behind a report. docs/classroom.md defines each figure."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.deck import DeckOptions
from bot.engine.entries import Entry, word_identity
from bot.engine.state import Ending
from bot.features.reports.history import CLASS_GAMES, History, Scope
from bot.storage.games import entry_in
from bot.storage.statements import from_row

_HARDEST = 8
# Added to a word's plays when ranking, so that one miss in one play ranks below twenty in twenty-five.
_SMOOTHING = 2
_RAN_OUT = (Ending.TIME, Ending.NEXT, Ending.SKIPPED)
_NAMELESS = "Unknown student"


class _Tally(Struct):
    goes: int = 0
    solved: int = 0
    asked: int = 0
    hints: int = 0
    last_at: float = 0
    answers: list[str] = []  # the wrong ones, as typed

    def add(self, other: "_Tally") -> None:
        self.goes += other.goes
        self.solved += other.solved
        self.asked += other.asked
        self.hints += other.hints
        self.last_at = max(self.last_at, other.last_at)
        self.answers += other.answers

    def wrong_answers(self) -> list[tuple[str, int]]:
        """Commonest first, regardless of case and spacing, each in its commonest spelling."""
        tidy = [" ".join(answer.lower().split()) for answer in self.answers]
        if len(tidy) < 2:  # as in most rows of a spreadsheet
            return [(spelling, 1) for spelling in tidy]
        shown: dict[str, str] = {}
        counts: dict[str, int] = defaultdict(int)
        for spelling, times in sorted(Counter(tidy).items(), key=_commonest_first):
            counts[shown.setdefault(word_identity(spelling).replace(" ", ""), spelling)] += times
        return sorted(counts.items(), key=_commonest_first)


class Share(Struct, frozen=True):
    """How many of the words played were solved."""

    solved: int
    goes: int

    @property
    def percent(self) -> int:
        """Halves round up, and only all or none shows as 100 or 0."""
        nearest = (200 * self.solved + self.goes) // (2 * self.goes)
        return min(max(nearest, min(self.solved, 1)), 100 if self.solved == self.goes else 99)


class HardWord(Struct, frozen=True):
    """A word that students missed or needed help with."""

    entry: Entry
    options: DeckOptions
    share: Share
    wrong_answers: list[tuple[str, int]]


class Helped(Struct, frozen=True):
    """A student who asked for meanings or hints."""

    name: str
    asked: int
    hints: int


class Summary(Struct, frozen=True):
    """The figures in a report's message."""

    students: int
    words: int
    share: Share
    hardest: list[HardWord]
    helped: list[Helped]  # most help first
    absent: list[str]
    weeks: list[tuple[date, Share]]  # by their Mondays, oldest first


class _WordPlayed(Struct, frozen=True):
    game_id: int
    round: int
    user_id: int
    word: str
    at: float
    counts: bool = True
    solved: bool = False
    asked: bool = False
    hints: int = 0


class Figures:
    """A history, summed by student and by word."""

    def __init__(self, history: History, scope: Scope, zone: ZoneInfo) -> None:
        self._history = history
        self._names = {user_id: name for user_id, name, _ in history.people}
        is_teacher = {user_id: teacher for user_id, _, teacher in history.people}
        answers = defaultdict(list)
        for game_id, number, user_id, text in history.wrong_answers:
            answers[game_id, number, user_id].append(text)

        self.tallies: dict[tuple[int, str], _Tally] = defaultdict(_Tally)  # by student and word
        self._latest: dict[str, _WordPlayed] = {}
        self._weeks: dict[date, list[bool]] = defaultdict(list)
        for go in _words_played(history):
            if is_teacher.get(go.user_id) or not scope.since <= go.at < scope.until:
                continue
            word = word_identity(go.word)
            wrong = answers.get((go.game_id, go.round, go.user_id), [])
            self.tallies[go.user_id, word].add(_Tally(go.counts, go.solved, go.asked, go.hints, go.at, wrong))
            if word not in self._latest or go.at > self._latest[word].at:
                self._latest[word] = go
            if go.counts:
                self._weeks[monday_of(datetime.fromtimestamp(go.at, zone).date())].append(go.solved)
        present = {user_id for user_id, _ in self.tallies}
        absent = (user_id for user_id in history.roster - present if not is_teacher.get(user_id))
        self.absent = sorted(absent, key=self.by_name)

    def name(self, user_id: int) -> str:
        return self._names.get(user_id) or _NAMELESS

    def by_name(self, user_id: int) -> tuple[str, int]:
        return self.name(user_id).casefold(), user_id

    def spelling(self, word: str) -> str:
        return self._latest[word].word

    def summary(self) -> Summary:
        students: dict[int, _Tally] = defaultdict(_Tally)
        words: dict[str, _Tally] = defaultdict(_Tally)
        for (user_id, word), tally in self.tallies.items():
            students[user_id].add(tally)
            words[word].add(tally)
        helped = [
            Helped(self.name(user_id), tally.asked, tally.hints)
            for user_id, tally in students.items()
            if tally.asked or tally.hints
        ]
        weeks = [(monday, Share(sum(goes), len(goes))) for monday, goes in sorted(self._weeks.items())]
        return Summary(
            students=len(students),
            words=len(words),
            share=Share(sum(share.solved for _, share in weeks), sum(share.goes for _, share in weeks)),
            hardest=self._hardest(words),
            helped=sorted(helped, key=lambda each: (-each.asked - each.hints, each.name.casefold())),
            absent=[self.name(user_id) for user_id in self.absent],
            weeks=weeks,
        )

    def _hardest(self, words: dict[str, _Tally]) -> list[HardWord]:
        hardness = {word: _hardness(tally) for word, tally in words.items() if tally.goes}
        hard = sorted((word for word in hardness if any(hardness[word])), key=lambda w: (hardness[w], w))
        games = {game.id: game for game in self._history.games}
        entries = {word: Entry(self.spelling(word)) for word in hard[:_HARDEST]}
        for row in sorted(
            (r for r in self._history.rounds if word_identity(r.word) in entries), key=lambda r: r.at
        ):
            word = word_identity(row.word)
            if row.meaning or not entries[word].meaning:
                entries[word] = replace(entry_in(row), word=entries[word].word)
        found = []
        for word, entry in entries.items():
            game, tally = games[self._latest[word].game_id], words[word]
            share = Share(tally.solved, tally.goes)
            found.append(HardWord(entry, from_row(DeckOptions, game), share, tally.wrong_answers()[:3]))
        return found


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _words_played(history: History) -> Iterator[_WordPlayed]:
    endings = {(row.game_id, row.round): row.ending for row in history.rounds}
    played: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for game_id, number, user_id, word, solved, wrong, steps, asked, hints, at in history.results:
        played[game_id][user_id].add(number)
        ending = endings.get((game_id, number))
        outrun = ending == Ending.SOLVED and not wrong
        cut_off = ending == Ending.STOPPED and not steps
        yield _WordPlayed(
            game_id, number, user_id, word, at, solved or not (outrun or cut_off), solved, asked, hints
        )

    # A word that a student did not try has no result row, but it still counts as missed.
    class_games = {game.id for game in history.games if game.source in CLASS_GAMES}
    for row in history.rounds:
        if row.ending in _RAN_OUT and row.game_id in class_games:
            number = row.round
            for user_id, numbers in played[row.game_id].items():
                if number not in numbers and min(numbers) - 1 <= number <= max(numbers) + 1:
                    yield _WordPlayed(row.game_id, number, user_id, row.word, row.at)


def _hardness(tally: _Tally) -> tuple[float, float]:
    """Sorts the hardest first: by misses, then by wrong answers and help."""
    goes = tally.goes + _SMOOTHING
    return (tally.solved - tally.goes) / goes, -(len(tally.answers) + tally.asked + tally.hints) / goes


def _commonest_first(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]
