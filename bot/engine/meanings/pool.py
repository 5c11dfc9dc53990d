"""A list's entries by their meanings, so that a few can be drawn at the same cost from any size of list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random

from bot.engine.lists.entries import Entry
from bot.engine.lists.index import Index
from bot.engine.meanings.senses import part_of_speech, senses_in

_MOST_DRAWN = 40  # from an entry's units, and again from the whole list
_FEWEST_OF_A_KIND = 5  # enough for a word and its wrong choices, with one to spare
_MOST_SYNONYMS = 2000
_SPARES_OF_A_UNIT = 12
_SPARES_OF_THE_LIST = 24


class MeaningPool:
    """The entries that have a meaning. Of those whose meanings are written alike, only one is ever drawn."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = [entry for entry in entries if entry.meaning]
        self._distinct = _distinct(self._entries)
        self._by_sense = Index(self._entries, senses_in)
        by_unit = defaultdict(list)
        for entry in self._entries:
            for unit in entry.units:
                by_unit[unit].append(entry)
        self._by_unit = {unit: _distinct(entries) for unit, entries in by_unit.items()}
        groups = (None, self._distinct), *self._by_unit.items()
        self._by_kind = {unit: kinds for unit, each in groups if (kinds := _by_kind(each))}

    def __len__(self) -> int:
        return len(self._distinct)

    def drawn_for(self, entry: Entry, rng: Random) -> Iterator[Entry]:
        """Some entries at random, those of its own units first. They may include itself, and repeat."""
        units = entry.units[:_MOST_DRAWN]
        for unit in rng.sample(units, len(units)):
            yield from self._drawn_from(unit, entry, _MOST_DRAWN // len(units), rng)
        yield from self._drawn_from(None, entry, _MOST_DRAWN, rng)

    def _drawn_from(self, unit: str | None, entry: Entry, most: int, rng: Random) -> Iterator[Entry]:
        """Draw entries of a unit, or of the list. The entry's own kind comes first, or `to` would mark a verb's."""
        yield from _some(self._by_kind.get(unit, {}).get(part_of_speech(entry), ()), most // 2, rng)
        yield from _some(self._distinct if unit is None else self._by_unit.get(unit, ()), most, rng)

    def build_index(self) -> None:
        self._by_sense.build()

    def related_to(self, chosen: Sequence[Entry]) -> list[Entry]:
        """What a deck of these alone needs of the rest: their synonyms, and spare meanings."""
        if not any(entry.meaning for entry in chosen):
            return []
        own = {entry.word for entry in chosen}
        rng = Random(min(own))

        def of_the_rest(entries: Iterable[Entry], most: int) -> list[Entry]:
            return list(islice((entry for entry in entries if entry.word not in own), most))

        def spares(entries: Sequence[Entry], most: int) -> list[Entry]:
            return of_the_rest(_some(entries, most + len(own), rng), most)

        senses = (sense for entry in chosen for sense in senses_in(entry))
        related = of_the_rest(self._by_sense.find(senses), _MOST_SYNONYMS)
        related += spares(self._distinct, _SPARES_OF_THE_LIST)
        for unit in dict.fromkeys(unit for entry in chosen for unit in entry.units):
            related += spares(self._by_unit.get(unit, ()), _SPARES_OF_A_UNIT)
        return list(dict.fromkeys(related))


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    return list({entry.meaning: entry for entry in entries}.values())


def _by_kind(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Group entries by part of speech. Empty if there are too few to divide.

    A rare kind joins the commonest one's list. Left out, it would be offered only when it was right.
    """
    if len(entries) < 2 * _FEWEST_OF_A_KIND:
        return {}
    kinds: dict[str, list[Entry]] = {}
    for entry in entries:
        kinds.setdefault(part_of_speech(entry), []).append(entry)
    commonest, *others = sorted(kinds, key=lambda kind: -len(kinds[kind]))
    for kind in others:
        if len(kinds[kind]) < _FEWEST_OF_A_KIND:
            kinds[commonest] += kinds[kind]
            kinds[kind] = kinds[commonest]
    return kinds if len(kinds[commonest]) < len(entries) else {}


def _some(entries: Sequence[Entry], most: int, rng: Random) -> list[Entry]:
    return rng.sample(entries, min(most, len(entries)))
