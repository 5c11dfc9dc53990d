import heapq
import itertools
from collections.abc import Awaitable, Callable, Hashable
from typing import NamedTuple, Protocol

from bot.services.tasks import Tasks
from bot.storage.database import StorageUnavailable

_RETRY_SECONDS = 5
# Of Discord's 50 requests a second, this leaves most to live play.
_DATES_A_SECOND = 12
# A timer drifts from the wall clock, so that is read at least this often.
_LONGEST_SLEEP = 6 * 60 * 60

Action = Callable[[], Awaitable[object] | None]


class Clock(Protocol):
    """The time, and timers. Tests and benchmarks supply their own."""

    def now(self) -> float: ...

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        """Returns a function that cancels the call."""


class _Deadline(NamedTuple):
    when: float
    order: int
    action: Action
    is_date: bool


class Deadlines:
    """Runs actions at given times. It stores nothing: after a restart, each owner sets its deadlines again."""

    def __init__(self, clock: Clock, tasks: Tasks) -> None:
        self.now = clock.now
        self._clock = clock
        self._tasks = tasks
        self._due: dict[Hashable, _Deadline] = {}
        self._heap: list[tuple[float, int, Hashable]] = []
        self._order = itertools.count()
        self._alarm: tuple[float, Callable[[], None]] | None = None
        self._closed = False
        self._dates_waiting: dict[Hashable, Action] = {}
        self._dates_this_second = 0

    def set(self, key: Hashable, when: float, action: Action) -> None:
        """Run `action` at `when`, in place of what `key` had. If the database is down, it is run again."""
        self._set(key, _Deadline(when, next(self._order), action, is_date=False))

    def set_date(self, key: Hashable, when: float, action: Action) -> None:
        """As `set`, for a time on the calendar. Hundreds may share one, so only a few are run each second."""
        self._set(key, _Deadline(when, next(self._order), action, is_date=True))

    def _set(self, key: Hashable, deadline: _Deadline) -> None:
        self._dates_waiting.pop(key, None)
        self._due[key] = deadline
        heapq.heappush(self._heap, (deadline.when, deadline.order, key))
        if len(self._heap) > 2 * len(self._due) + 64:
            self._rebuild_heap()
        self._arm()

    def _rebuild_heap(self) -> None:
        self._heap = sorted((each.when, each.order, key) for key, each in self._due.items())

    def set_no_later(self, key: Hashable, when: float, action: Action) -> None:
        if key not in self._due or when < self._due[key].when:
            self.set(key, when, action)

    def cancel(self, key: Hashable) -> None:
        self._due.pop(key, None)
        self._dates_waiting.pop(key, None)

    def clock_jumped(self, seconds: float) -> None:
        """The alarm counts seconds, so it must be set anew. A clock that is set back puts off only dates."""
        if seconds < 0:
            for key, each in self._due.items():
                if not each.is_date:
                    self._due[key] = each._replace(when=each.when + seconds)
            self._rebuild_heap()
        if self._alarm:
            self._alarm[1]()
            self._alarm = None
        self._arm()

    def close(self) -> None:
        self._closed = True
        if self._alarm:
            self._alarm[1]()

    def _arm(self) -> None:
        if self._closed or not self._heap or (self._alarm and self._alarm[0] <= self._heap[0][0]):
            return
        if self._alarm:
            self._alarm[1]()
        now = self.now()
        seconds = min(max(0.0, self._heap[0][0] - now), _LONGEST_SLEEP)
        self._alarm = (min(self._heap[0][0], now + seconds), self._clock.call_later(seconds, self._fire))

    def _fire(self) -> None:
        # Timers count in microseconds, and may fire slightly early.
        now = self.now() + 0.001
        ready = []
        while self._heap and self._heap[0][0] <= now:
            _, order, key = heapq.heappop(self._heap)
            if key in self._due and self._due[key].order == order:
                ready.append((key, self._due.pop(key)))
        self._alarm = None
        self._arm()
        for key, each in ready:
            if each.is_date:
                self._dates_waiting[key] = each.action
            else:
                self._tasks.start(self.run(key, each.action))
        self._start_dates()

    def _start_dates(self) -> None:
        for key in list(itertools.islice(self._dates_waiting, _DATES_A_SECOND - self._dates_this_second)):
            self._dates_this_second += 1
            self._tasks.start(self._run_date(key, self._dates_waiting.pop(key)))
            self.set_no_later(self, self.now() + 1, self._next_second)

    def _next_second(self) -> None:
        self._dates_this_second = 0
        self._start_dates()

    async def _run_date(self, key: Hashable, action: Action) -> None:
        if not await _was_done(action):
            self.set_date(key, self.now() + _RETRY_SECONDS, action)

    async def run(self, key: Hashable, action: Action) -> None:
        """Run `action` now and, if the database is down, again later."""
        if not await _was_done(action):
            self.set_no_later(key, self.now() + _RETRY_SECONDS, action)


async def _was_done(action: Action) -> bool:
    try:
        if (waiting := action()) is not None:
            await waiting
    except StorageUnavailable:
        return False
    return True
