"""A compact index, for finding a few entries of a long list."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

_T = TypeVar("_T")

_ITEMS_A_BUCKET = 8


class Index(Generic[_T]):
    """Finds items by their keys. It keeps only positions, and so takes a tenth of a dict's memory."""

    def __init__(self, items: Sequence[_T], keys_of: Callable[[_T], Iterable[Hashable]]) -> None:
        self._items = items
        self._keys_of = keys_of
        self._buckets: list[array[int]] = []

    def build(self) -> None:
        """Index all the items, unless that has been done. `find` calls it if nobody has."""
        if not self._buckets:
            buckets = [array("I") for _ in range(len(self._items) // _ITEMS_A_BUCKET + 1)]
            for position, item in enumerate(self._items):
                for key in self._keys_of(item):
                    buckets[hash(key) % len(buckets)].append(position)
            self._buckets = buckets

    def find(self, keys: Iterable[Hashable]) -> Iterator[_T]:
        """The items that have any of these keys, in their order."""
        self.build()
        wanted = set(keys)
        buckets = {hash(key) % len(self._buckets) for key in wanted}
        positions = sorted({position for bucket in buckets for position in self._buckets[bucket]})
        items = (self._items[position] for position in positions)
        return (item for item in items if not wanted.isdisjoint(self._keys_of(item)))
