"""The one dispatcher of timed work, and the one policy for trying again.

An action that raises `TryLater` or `StorageUnavailable` is run again after 1, 2, 4… seconds, until it ends in
any other way. So an action must be safe to repeat: a post has a nonce, and a write checks what is stored.
"""

import heapq
import itertools
from collections.abc import Awaitable, Callable, Hashable
from typing import NamedTuple, Protocol

from bot.services.tasks import Tasks
from bot.storage.database import StorageUnavailable

LONGEST_RETRY_SECONDS = 60
# Asking the database costs no rate limit, and players are waiting for it.
_LONGEST_STORAGE_RETRY_SECONDS = 5
# Of Discord's 50 requests a second, this leaves most to live play.
_DATE_REQUESTS_A_SECOND = 12
# A timer drifts from the wall clock, so that is read at least this often.
_LONGEST_SLEEP = 6 * 60 * 60

Action = Callable[[], Awaitable[object] | None]


class TryLater(Exception):
    """Discord or the network is in trouble."""


class Clock(Protocol):
    """The time, and timers. Tests and benchmarks supply their own."""

    def now(self) -> float: ...

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        """Call `callback` after `seconds`, and return a function that cancels the call."""


class _Job(NamedTuple):
    action: Action
    is_date: bool = False
    requests: int = 1  # that a date makes of Discord
    failures: int = 0  # in a row
    longest_wait: float = LONGEST_RETRY_SECONDS


class _Deadline(NamedTuple):
    when: float
    order: int
    job: _Job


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
        self._dates_waiting: dict[Hashable, _Job] = {}
        self._requests_this_second = 0

    def set(self, key: Hashable, when: float, action: Action) -> None:
        """Run `action` at `when`, in place of what `key` had."""
        self._set(key, when, _Job(action))

    def set_date(self, key: Hashable, when: float, action: Action, *, requests: int = 1) -> None:
        """Run `action` at a time on the calendar. Hundreds may have the same, so their `requests` are paced."""
        self._set(key, when, _Job(action, is_date=True, requests=requests))

    def _set(self, key: Hashable, when: float, job: _Job) -> None:
        self._dates_waiting.pop(key, None)
        deadline = self._due[key] = _Deadline(when, next(self._order), job)
        heapq.heappush(self._heap, (deadline.when, deadline.order, key))
        if len(self._heap) > 2 * len(self._due) + 64:
            self._rebuild_heap()
        self._arm()

    def _rebuild_heap(self) -> None:
        self._heap = sorted((each.when, each.order, key) for key, each in self._due.items())

    def set_no_later(self, key: Hashable, when: float, action: Action) -> None:
        """Run `action` at `when`, unless `key` is due sooner."""
        if self._is_sooner(key, when):
            self.set(key, when, action)

    def _is_sooner(self, key: Hashable, when: float) -> bool:
        return key not in self._due or when < self._due[key].when

    def cancel(self, key: Hashable) -> None:
        self._due.pop(key, None)
        self._dates_waiting.pop(key, None)

    def clock_jumped(self, seconds: float) -> None:
        """Set the alarm anew, since it counts seconds. A clock that is set back puts off only dates."""
        if seconds < 0:
            for key, each in self._due.items():
                if not each.job.is_date:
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
                ready.append((key, self._due.pop(key).job))
        self._alarm = None
        self._arm()
        for key, job in ready:
            if job.is_date:
                self._dates_waiting[key] = job
            else:
                self._tasks.start(self._run(key, job))
        self._start_dates()

    def _start_dates(self) -> None:
        while self._dates_waiting and self._requests_this_second < _DATE_REQUESTS_A_SECOND:
            job = self._dates_waiting.pop(key := next(iter(self._dates_waiting)))
            self._requests_this_second += job.requests
            self._tasks.start(self._run(key, job))
            self.set_no_later(self, self.now() + 1, self._next_second)

    def _next_second(self) -> None:
        self._requests_this_second = 0
        self._start_dates()

    async def run(self, key: Hashable, action: Action, longest_wait: float = LONGEST_RETRY_SECONDS) -> None:
        """Run `action` now and, if it must be tried later, again under `key`."""
        failures = self._due[key].job.failures if key in self._due else 0
        await self._run(key, _Job(action, failures=failures, longest_wait=longest_wait))

    async def _run(self, key: Hashable, job: _Job) -> None:
        try:
            if (waiting := job.action()) is not None:
                await waiting
        except (TryLater, StorageUnavailable) as trouble:
            job = job._replace(failures=job.failures + 1)
            wait = min(retry_wait(job.failures), job.longest_wait)
            if isinstance(trouble, StorageUnavailable):
                wait = min(wait, _LONGEST_STORAGE_RETRY_SECONDS)
            if self._is_sooner(key, when := self.now() + wait):
                self._set(key, when, job)


def retry_wait(failures: int) -> float:
    """The seconds to wait after this many failures in a row."""
    return min(1 << (failures - 1), LONGEST_RETRY_SECONDS)
