import heapq
import itertools
from collections.abc import Awaitable, Callable, Hashable
from typing import Protocol

from bot.services.tasks import Tasks
from bot.storage.database import StorageUnavailable

_RETRY_SECONDS = 5
# A timer stands still while the machine sleeps, so the wall clock is read at least this often.
_LONGEST_SLEEP = 6 * 60 * 60

Action = Callable[[], Awaitable[object] | None]


class Clock(Protocol):
    """The time, and timers. Tests and benchmarks supply their own."""

    def now(self) -> float: ...

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        """Returns a function that cancels the call."""


class Deadlines:
    """Runs actions at given times. It stores nothing: after a restart, each owner sets its deadlines again."""

    def __init__(self, clock: Clock, tasks: Tasks) -> None:
        self.now = clock.now
        self._clock = clock
        self._tasks = tasks
        self._due: dict[Hashable, tuple[float, int, Action]] = {}
        self._heap: list[tuple[float, int, Hashable]] = []
        self._order = itertools.count()
        self._alarm: tuple[float, Callable[[], None]] | None = None
        self._closed = False

    def set(self, key: Hashable, when: float, action: Action) -> None:
        """Run `action` at `when`, in place of what `key` had. If the database is down, it is run again."""
        order = next(self._order)
        self._due[key] = (when, order, action)
        heapq.heappush(self._heap, (when, order, key))
        if len(self._heap) > 2 * len(self._due) + 64:
            self._heap = sorted((at, order, key) for key, (at, order, _) in self._due.items())
        self._arm()

    def set_no_later(self, key: Hashable, when: float, action: Action) -> None:
        if key not in self._due or when < self._due[key][0]:
            self.set(key, when, action)

    def cancel(self, key: Hashable) -> None:
        self._due.pop(key, None)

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
            if key in self._due and self._due[key][1] == order:
                ready.append((key, self._due.pop(key)[2]))
        self._alarm = None
        self._arm()
        for key, action in ready:
            self._tasks.start(self.run(key, action))

    async def run(self, key: Hashable, action: Action) -> None:
        """Run `action` now and, if the database is down, again later."""
        try:
            if (waiting := action()) is not None:
                await waiting
        except StorageUnavailable:
            self.set_no_later(key, self.now() + _RETRY_SECONDS, action)
