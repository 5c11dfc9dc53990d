"""The fewest swaps that put a word's tiles in order.

Each misplaced tile is an arrow from the letter that is there to the letter that should be. A cycle of n
arrows takes n - 1 swaps, so par is the number of arrows less the most cycles they can be split into.
With repeated letters finding that split is NP-hard, hence the limit on work.
"""

from collections.abc import Sequence

_Arrow = tuple[str, str]

_WORK_LIMIT = 12_000  # Arrows looked at.


class _TooHardError(Exception):
    pass


def par(start: Sequence[str], target: Sequence[str]) -> int | None:
    """The true fewest swaps. None if the tiles differ, or if being sure would take too long.

    Tiles are compared exactly, so pass their keys (`letters.tile_key`) where accents are forgiven.
    """
    if sorted(start) != sorted(target):
        return None
    arrows = list(zip(start, target, strict=True))
    try:
        return len(arrows) - _Search().most_cycles(arrows)
    except _TooHardError:
        return None


class _Search:
    def __init__(self) -> None:
        self._work = 0
        self._known: dict[tuple[_Arrow, ...], int] = {}

    def most_cycles(self, arrows: list[_Arrow]) -> int:
        self._work += len(arrows)
        if self._work > _WORK_LIMIT:
            raise _TooHardError
        cycles, rest = _take_short_cycles(arrows)
        if not rest:
            return cycles
        if rest not in self._known:
            self._known[rest] = self._most_long_cycles(rest)
        return cycles + self._known[rest]

    def _most_long_cycles(self, arrows: tuple[_Arrow, ...]) -> int:
        """Count the most cycles that these arrows split into, by joining one to each that could follow it."""
        ways_on: dict[str, list[str]] = {}
        for letter, following in dict.fromkeys(arrows):
            ways_on.setdefault(letter, []).append(following)
        first, via = min(arrows, key=lambda arrow: len(ways_on[arrow[1]]))
        best = 0
        for last in ways_on[via]:
            joined = [*arrows, (first, last)]
            joined.remove((first, via))
            joined.remove((via, last))
            best = max(best, self.most_cycles(joined))
            if best == len(arrows) // 3:
                break
        return best


def _take_short_cycles(arrows: list[_Arrow]) -> tuple[int, tuple[_Arrow, ...]]:
    """Count the cycles of one or two arrows, which some best split always has, and return what is left."""
    cycles = 0
    rest: list[_Arrow] = []
    for here, wanted in arrows:
        if here == wanted:
            cycles += 1
        elif (wanted, here) in rest:
            rest.remove((wanted, here))
            cycles += 1
        else:
            rest.append((here, wanted))
    return cycles, tuple(sorted(rest))
