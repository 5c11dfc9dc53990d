"""A cache for what is slow to make from a whole list."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

from bot.services.heavy.shares import MANY_ITEMS, take_share

_T = TypeVar("_T")

_ITEMS_BESIDE = 200  # so that tiny results are limited in number too


class Recent(Generic[_T]):
    """The results that were asked for most recently. Each is made once, however many wait for it."""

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
