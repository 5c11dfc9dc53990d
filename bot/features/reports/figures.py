"""The totals behind a report. docs/reports.md defines each figure."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry, word_identity
from bot.engine.marks import Mark, percent
from bot.features.reports.history import POOLED, History, Played, Scope, work_of
from bot.storage.games import entry_in
from bot.storage.statements import from_row
from bot.storage.tables.homework import OPEN
from bot.storage.tables.play import WORD_NOT_KEPT

_HARDEST = 8
_NEEDING_HELP = 3
# Added to a word's plays when ranking, so that one miss in one play ranks below twenty in twenty-five.
_SMOOTHING = 2
_NAMELESS = "Unknown student"


class _Tally(Struct):
    goes: int = 0
    solved: int = 0
    unaided: int = 0
    asked: int = 0
    hints: int = 0
    last_at: float = 0
    answers: list[str] = []  # the wrong ones, as typed

    def add(self, other: "_Tally") -> None:
        self.goes += other.goes
        self.solved += other.solved
        self.unaided += other.unaided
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
    """How many of the words dealt were solved."""

    solved: int
    goes: int

    @property
    def percent(self) -> int:
        return percent(self.solved / self.goes)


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


class Struggling(Struct, frozen=True):
    """A student who took part, and missed words or needed help with them."""

    name: str
    share: Share
    unaided: int


class Summary(Struct, frozen=True):
    """The figures in a report's message."""

    students: int
    words: int
    share: Share
    to_do: int
    hardest: list[HardWord]
    struggling: list[Struggling]
    helped: list[Helped]  # most help first
    absent: list[str]
    weeks: list[tuple[date, Share]]  # by their Mondays, oldest first
    cuts_work: bool  # the period holds only part of some work, which the gradebook counts whole


class Figures:
    """A history, summed by student and by word."""

    def __init__(self, history: History, scope: Scope, zone: ZoneInfo) -> None:
        self._history = history
        self._names = {user_id: name for user_id, name, _ in history.people}
        is_teacher = {user_id: teacher for user_id, _, teacher in history.people}
        answers = defaultdict(list)
        for game_id, number, user_id, text in history.wrong_answers:
            answers[game_id, number, user_id].append(text)

        # A student who was taken off a roster still played for the class in a match, and has their own report.
        any_student = scope.match_id is not None or (scope.user_id is not None and scope.channel_id is None)
        of_any_time = [
            row
            for row in history.results
            if not is_teacher.get(row.user_id)
            if any_student or (row.channel_id, row.user_id) in history.classes
        ]
        self.results = [row for row in of_any_time if scope.since <= row.at < scope.until]
        channels = {channel_id for channel_id, _ in history.classes}
        self.open_homework = {
            each.id: each
            for each in history.homework
            if each.status == OPEN and each.created_at < scope.until and each.channel_id in channels
        }
        self.work_of = {game.id: work_of(game) for game in history.games}
        self.whole_work = self._whole_work(of_any_time)
        self.tallies: dict[tuple[int, str], _Tally] = defaultdict(_Tally)  # by student and word
        self._latest: dict[str, Played] = {}
        self._weeks: dict[date, list[bool]] = defaultdict(list)
        for row in self.results:
            word, wrong = word_identity(row.word), answers.get((row.game_id, row.round, row.user_id), [])
            how = bool(row.mark), row.solved, row.mark == Mark.UNAIDED, row.asked, row.hints
            self.tallies[row.user_id, word].add(_Tally(*how, row.at, wrong))
            if word not in self._latest or row.at > self._latest[word].at:
                self._latest[word] = row
            if row.mark:
                self._weeks[monday_of(datetime.fromtimestamp(row.at, zone).date())].append(row.solved)
        self._present = {row.user_id for row in self.results if row.moved}
        self.expected = {who for who in history.roster if not is_teacher.get(who)}
        self.expected |= {row.user_id for row in self.results}
        took_part = {row.user_id for row in self.whole_work if row.moved}
        self.absent = sorted(self.expected - took_part, key=self.by_name)
        self.to_do = self._to_do()

    def _whole_work(self, of_any_time: list[Played]) -> list[Played]:
        """The period's results and the rest of the same work, or whoever did it early would get a zero."""
        if len(of_any_time) == len(self.results):
            return self.results
        picked = {self.work_of[row.game_id] for row in self.results}
        picked |= {("homework", each) for each in self.open_homework}
        whole = {game for game, work in self.work_of.items() if work in picked and work[0] not in POOLED}
        return [
            *(row for row in of_any_time if row.game_id in whole),
            *(row for row in self.results if row.game_id not in whole),
        ]

    def _to_do(self) -> Counter[int]:
        """Each student's unfinished words of open homework."""
        parents = {game.id: game.parent_id for game in self._history.games}
        done = Counter((parents[row.game_id], row.user_id) for row in self._history.results if row.mark)
        to_do: Counter[int] = Counter()
        for homework in self.open_homework.values():
            for channel_id, user_id in self._history.classes:
                if channel_id == homework.channel_id:
                    to_do[user_id] += homework.words - done[homework.id, user_id]
        return to_do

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
            words=sum(bool(tally.goes) for tally in words.values()),
            share=Share(sum(share.solved for _, share in weeks), sum(share.goes for _, share in weeks)),
            to_do=self.to_do.total(),
            hardest=self._hardest(words),
            struggling=self._struggling(students),
            helped=sorted(helped, key=lambda each: (-each.asked - each.hints, each.name.casefold())),
            absent=[self.name(user_id) for user_id in self.absent],
            weeks=weeks,
            cuts_work=len(self.whole_work) > len(self.results),
        )

    def _struggling(self, students: dict[int, _Tally]) -> list[Struggling]:
        found = [
            who for who, tally in students.items() if who in self._present and tally.unaided < tally.goes
        ]
        found.sort(key=lambda who: (_hardness(students[who]), self.by_name(who)))
        return [
            Struggling(self.name(who), Share(students[who].solved, students[who].goes), students[who].unaided)
            for who in found[:_NEEDING_HELP]
        ]

    def _hardest(self, words: dict[str, _Tally]) -> list[HardWord]:
        hard = [word for word, tally in words.items() if tally.unaided < tally.goes and word != WORD_NOT_KEPT]
        hard.sort(key=lambda word: (_hardness(words[word]), word))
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


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def id_text(user_id: int) -> str:
    # A spreadsheet would round a bare number to 15 digits.
    return f"id:{user_id}"


def _hardness(tally: _Tally) -> tuple[float, float]:
    """Sorts the hardest first: by misses, then by wrong answers and help."""
    goes = tally.goes + _SMOOTHING
    return (tally.solved - tally.goes) / goes, -(len(tally.answers) + tally.asked + tally.hints) / goes


def _commonest_first(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]
