"""Runs blocking Python code beside the event loop, with which it must share the GIL."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import ParamSpec, TypeVar

from bot.services.heavy.shares import MANY_ITEMS, take_share

_P = ParamSpec("_P")
_T = TypeVar("_T")

# A move gives up the GIL dozens of times, and each time waits this long to get it back from a busy thread.
_SWITCH_SECONDS = 0.00005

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


_switching = _QuickSwitching()


async def in_thread(items: int, function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """`items` is how many words or rows the call goes through. With many it is heavy, and may be refused."""
    threads = _for_light_work
    if items >= MANY_ITEMS:
        take_share()
        threads = _for_heavy_work
    return await asyncio.get_running_loop().run_in_executor(threads, _run, partial(function, *args, **kwargs))


def _run(call: Callable[[], _T]) -> _T:
    with _switching.during_job():
        return call()
