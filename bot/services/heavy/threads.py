"""Runs blocking Python code beside the event loop, with which it must take turns at the GIL."""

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
        """Let the event loop have the GIL soon whenever it asks, until this thread's long work is done."""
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


giving_way = _QuickSwitching().during_job


async def in_thread(items: int, function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """Run a call that goes through `items` words or rows. With many it is heavy, and may be refused."""
    if items < MANY_ITEMS:
        return await in_light_thread(function, *args, **kwargs)
    take_share()
    return await _run(_for_heavy_work, partial(function, *args, **kwargs))


async def in_light_thread(function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """Run a call whose work is small on any list. It takes no share, and waits behind no heavy job."""
    return await _run(_for_light_work, partial(function, *args, **kwargs))


async def _run(threads: ThreadPoolExecutor, call: Callable[[], _T]) -> _T:
    return await asyncio.get_running_loop().run_in_executor(threads, giving_way()(call))
