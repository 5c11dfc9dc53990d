import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from bot.services.heavy.shares import MANY_ITEMS, note_slow, take_share

_T = TypeVar("_T")

_ITEMS_BESIDE = 200  # so that tiny results are limited in number too


class Recent(Generic[_T]):
    """The results that were asked for most recently. Each is made once, however many wait for it."""

    def __init__(self, most_items: int, items_in: Callable[[_T], int]) -> None:
        self._room = most_items
        self._items_in = items_in
        self._kept: OrderedDict[Hashable, _T] = OrderedDict()
        self._making: dict[Hashable, asyncio.Task[_T]] = {}

    async def get(self, key: Hashable, items: int, make: Callable[[], Awaitable[_T]]) -> _T:
        """`items` is as for `in_thread`. Only the request that starts the work takes a share for it."""
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        if key not in self._making:
            if items >= MANY_ITEMS:
                take_share()
            self._making[key] = asyncio.create_task(self._make(key, make))
        note_slow()
        return await asyncio.shield(self._making[key])

    async def _make(self, key: Hashable, make: Callable[[], Awaitable[_T]]) -> _T:
        try:
            made = self._kept[key] = await make()
        finally:
            del self._making[key]
        self._room -= self._items_in(made) + _ITEMS_BESIDE
        while self._room < 0:
            self._room += self._items_in(self._kept.popitem(last=False)[1]) + _ITEMS_BESIDE
        return made
