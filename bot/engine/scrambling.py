"""Making a puzzle from a word."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from math import factorial, prod

from bot.engine.letters import can_scramble, lay_out, tile_key, tiles_of
from bot.engine.matching import match_key, same_letters

_Tiles = tuple[str, ...]

_TRIES_FOR_A_GOOD_MIX = 24
_MOST_TO_ENUMERATE = factorial(8)
_TRIES_WHEN_TOO_MANY = 5000


def scramble(word: str, rng: random.Random, avoid: Callable[[str], bool]) -> _Tiles | None:
    """Shuffled tiles that are not the answer and whose laid-out text `avoid` lets through.

    None when there is no such arrangement or, past eight tiles, when thousands in a row were refused.
    """
    if not can_scramble(word):
        return None
    tiles, answer = tiles_of(word), match_key(word)
    for arrangement in chain(_well_mixed_first(tiles, rng), _all_or_many(tiles, rng)):
        text = lay_out(word, arrangement)
        if match_key(text) != answer and not avoid(text):
            return arrangement
    return None


def given_tiles(word: str, scramble: str) -> _Tiles | None:
    """A file's own scramble, spelt with the answer's tiles. None if it has other letters or is the answer."""
    if not same_letters(word, scramble):
        return None
    given, own = tiles_of(scramble), tiles_of(word)
    # A file may leave accents off. Tiles that it spells exactly keep their place; the rest fill in.
    exact = Counter(given) & Counter(own)
    spare = list((Counter(own) - exact).elements())
    tiles = []
    for tile in given:
        if exact[tile]:
            exact[tile] -= 1
            tiles.append(tile)
        else:
            tiles.append(spare.pop([*map(tile_key, spare)].index(tile_key(tile))))
    return None if match_key(lay_out(word, tiles)) == match_key(word) else tuple(tiles)


def _well_mixed_first(tiles: _Tiles, rng: random.Random) -> Iterator[_Tiles]:
    keys = [tile_key(tile) for tile in tiles]
    neighbours = set(pairwise(keys))
    poorly_mixed = []
    for _ in range(_TRIES_FOR_A_GOOD_MIX):
        arrangement = _shuffled(tiles, rng)
        shuffled = [tile_key(tile) for tile in arrangement]
        in_place = sum(a == b for a, b in zip(keys, shuffled, strict=True))
        giveaways = in_place + sum(pair in neighbours for pair in pairwise(shuffled))
        if giveaways <= len(tiles) // 4:
            yield arrangement
        else:
            poorly_mixed.append((giveaways, arrangement))
    yield from (arrangement for _, arrangement in sorted(poorly_mixed, key=lambda scored: scored[0]))


def _all_or_many(tiles: _Tiles, rng: random.Random) -> Iterator[_Tiles]:
    counts = Counter(_shuffled(tiles, rng))
    if factorial(len(tiles)) // prod(map(factorial, counts.values())) <= _MOST_TO_ENUMERATE:
        yield from _arrangements(counts, ())
    else:
        yield from (_shuffled(tiles, rng) for _ in range(_TRIES_WHEN_TOO_MANY))


def _arrangements(left: Counter[str], placed: _Tiles) -> Iterator[_Tiles]:
    """Each different arrangement once: `itertools.permutations` repeats itself when tiles do."""
    choices = [tile for tile, count in left.items() if count]
    if len(choices) == 1:
        yield (*placed, *left.elements())
        return
    for tile in choices:
        left[tile] -= 1
        yield from _arrangements(left, (*placed, tile))
        left[tile] += 1


def _shuffled(tiles: _Tiles, rng: random.Random) -> _Tiles:
    shuffled = list(tiles)
    rng.shuffle(shuffled)
    return tuple(shuffled)
