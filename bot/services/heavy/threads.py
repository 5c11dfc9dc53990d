"""Runs blocking Python code beside the event loop, with which it must share the GIL."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import ParamSpec, TypeVar

from bot.engine.pauses import pause
from bot.services.heavy.shares import MANY_ITEMS, nobody_waits, note_slow, take_share

_P = ParamSpec("_P")
_T = TypeVar("_T")

# A move gives up the GIL dozens of times, and each time waits this long to get it back from a busy thread.
_SWITCH_SECONDS = 0.00005
# A job stands still for a move, but in a busy bot it still runs for a quarter of the time.
_PAUSE_FOR_EACH_SECOND_RUN = 3
_LONGEST_PAUSE_SECONDS = 0.05

# More threads would finish no sooner, and would leave the event loop less of the GIL.
_for_heavy_work = ThreadPoolExecutor(1, "heavy")
_for_light_work = ThreadPoolExecutor(2, "light")


class _QuickSwitching:
    """Shortens Python's switch interval while any job runs. At other times that would only cost CPU."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._jobs = 0
        self._usual = sys.getswitchinterval()

    @contextmanager
    def during_job(self) -> Iterator[None]:
        with self._lock:
            if not self._jobs:
                self._usual = sys.getswitchinterval()
                sys.setswitchinterval(_SWITCH_SECONDS)
            self._jobs += 1
        try:
            yield
        finally:
            with self._lock:
                self._jobs -= 1
                if not self._jobs:
                    sys.setswitchinterval(self._usual)


class _Pauses:
    """Holds one job still while a move is being answered, for as long as the job has earned by running."""

    def __init__(self) -> None:
        self._earned = _LONGEST_PAUSE_SECONDS
        self._since = time.perf_counter()

    def __call__(self) -> None:
        if not nobody_waits.is_set():
            began = time.perf_counter()
            earned = self._earned + _PAUSE_FOR_EACH_SECOND_RUN * (began - self._since)
            earned = min(earned, _LONGEST_PAUSE_SECONDS)
            nobody_waits.wait(earned)
            self._since = time.perf_counter()
            self._earned = max(0, earned - (self._since - began))


_switching = _QuickSwitching()


async def in_thread(items: int, function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """`items` is how many words or rows the call goes through. With many it is heavy, and may be refused."""
    note_slow()
    threads = _for_light_work
    if items >= MANY_ITEMS:
        take_share()
        threads = _for_heavy_work
    return await asyncio.get_running_loop().run_in_executor(threads, _run, partial(function, *args, **kwargs))


@contextmanager
def giving_way() -> Iterator[None]:
    """For a thread's long work: moves go first wherever it loops `with_pauses`."""
    token = pause.set(_Pauses())
    try:
        with _switching.during_job():
            yield
    finally:
        pause.reset(token)


def _run(call: Callable[[], _T]) -> _T:
    with giving_way():
        return call()
