"""Judging a long file by a sample of it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

_RUN = 20  # neighbouring rows in each part of a sample
_Item = TypeVar("_Item")


def spread(items: Sequence[_Item], runs: int = 20) -> Sequence[_Item]:
    """A sample of fixed size: runs of neighbouring items, taken evenly from start to end."""
    if len(items) <= runs * _RUN:
        return items
    starts = [run * (len(items) - _RUN) // (runs - 1) for run in range(runs)]
    return [item for start in starts for item in items[start : start + _RUN]]


def most(flags: Iterable[object]) -> bool:
    return fraction(flags) > 0.5


def at_least_half(flags: Iterable[object]) -> bool:
    return fraction(flags) >= 0.5


def fraction(flags: Iterable[object]) -> float:
    """The fraction that is true; 0 when there are none."""
    truths = list(map(bool, flags))
    return sum(truths) / max(1, len(truths))
