"""Lets a thread that goes through a whole list stand still now and then. Whoever runs the thread says how."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

_T = TypeVar("_T")

_ITEMS_BETWEEN = 32

pause: ContextVar[Callable[[], None] | None] = ContextVar("pause", default=None)


def with_pauses(items: Iterable[_T], every: int = _ITEMS_BETWEEN) -> Iterator[_T]:
    """Use this in any loop that is as long as a list."""
    remaining, stand_still = iter(items), pause.get()
    while some := list(islice(remaining, every)):
        yield from some
        if stand_still and len(some) == every:
            stand_still()
