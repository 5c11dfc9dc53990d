"""Work that grows with a file, a list or a history: who may ask for it, where it runs, and what is kept of it.

There is one heavy job at a time for each user, and only so many for one server and for all. Every command and
button runs as a request. Code that is about to do heavy work calls `take_share`, and the request keeps that share
until it answers. The bot's own work, such as a timer's, is never refused.

The work runs in a thread beside the event loop, with which it must take turns at the GIL.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Generic, ParamSpec, TypeVar

from cachetools import LRUCache

from bot.errors import UserError
from bot.language import Phrase

_P = ParamSpec("_P")
_T = TypeVar("_T")

# From here, work on a list or a history is heavy.
MANY_ITEMS = 5000

# A job takes one place, and one more for each megabyte of its file. All DMs count as one server.
_PLACES = 64
_PLACES_A_SERVER = 33
_BYTES_A_PLACE = 1024 * 1024

# A move gives up the GIL dozens of times, and each time waits this long to get it back from a busy thread.
_SWITCH_SECONDS = 0.00005

# More threads would finish no sooner, and would leave the event loop less of the GIL.
_for_heavy_work = ThreadPoolExecutor(1, "heavy")
_for_light_work = ThreadPoolExecutor(2, "light")

_ITEMS_BESIDE = 200  # so that tiny results are limited in number too


class TooBusy(UserError):
    """Heavy work was refused before it began."""


@dataclass(eq=False)
class _Request:
    user_id: int
    guild_id: int
    places: int = 0


# By task rather than in a context variable, which the timers and tasks that a request starts would inherit.
_requests: dict[asyncio.Task[object] | None, _Request] = {}
_with_a_share: dict[int, _Request] = {}  # by user


@contextmanager
def request_by(user_id: int, guild_id: int) -> Iterator[None]:
    """Charge the heavy work that the current task does to this user and server."""
    task = asyncio.current_task()
    request = _requests.setdefault(task, _Request(user_id, guild_id))
    try:
        yield
    finally:
        _give_back(request)
        _requests.pop(task, None)


@contextmanager
def own_work() -> Iterator[None]:
    """Charge heavy work to nobody: the bot must finish it whoever set it off, and so may not refuse it."""
    task = asyncio.current_task()
    request = _requests.pop(task, None)
    try:
        yield
    finally:
        if request:
            _requests[task] = request


def take_share(file_bytes: int = 0) -> None:
    """Let the current request do heavy work until it answers, or raise `TooBusy` at once."""
    request = _requests.get(asyncio.current_task())
    if request is None or request.places:
        return
    if request.user_id in _with_a_share:
        raise TooBusy(
            Phrase(
                "I am still working on your last file, list or report. Try this again when that has answered."
            )
        )
    places = 1 + file_bytes // _BYTES_A_PLACE
    others = _with_a_share.values()
    in_server = sum(each.places for each in others if each.guild_id == request.guild_id)
    if places + in_server > _PLACES_A_SERVER or places + sum(each.places for each in others) > _PLACES:
        raise TooBusy(Phrase("I have too many files and reports to work on just now. Try again in a minute."))
    request.places = places
    _with_a_share[request.user_id] = request


def give_back_share() -> None:
    """Free the current request's share.

    Call it before answering: the user's next press can arrive before Discord has confirmed the answer.
    """
    if request := _requests.get(asyncio.current_task()):
        _give_back(request)


def _give_back(request: _Request) -> None:
    if request.places:
        request.places = 0
        del _with_a_share[request.user_id]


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


class Recent(Generic[_T]):
    """A cache for what is slow to make from a whole list. Each result is made once, however many wait for it."""

    def __init__(self, most_items: int, items_in: Callable[[_T], int]) -> None:
        self._kept: LRUCache[Hashable, _T] = LRUCache(
            most_items, lambda made: min(items_in(made) + _ITEMS_BESIDE, most_items)
        )
        self._making: dict[Hashable, asyncio.Task[_T]] = {}

    async def get(self, key: Hashable, items: int, make: Callable[[], Awaitable[_T]]) -> _T:
        """Give the kept result, or make it from `items` words. Only the request that starts that takes a share."""
        if key in self._kept:
            return self._kept[key]
        if key not in self._making:
            if items >= MANY_ITEMS:
                take_share()
            self._making[key] = asyncio.create_task(self._make(key, make))
        return await asyncio.shield(self._making[key])

    async def _make(self, key: Hashable, make: Callable[[], Awaitable[_T]]) -> _T:
        try:
            made = self._kept[key] = await make()
        finally:
            del self._making[key]
        return made
