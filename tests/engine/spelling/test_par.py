from itertools import combinations
from random import Random
from string import ascii_lowercase

import pytest

from bot.engine.spelling.par import par


def distances_by_breadth_first_search(target):
    distances = {target: 0}
    queue = [target]
    for board in queue:
        for i, j in combinations(range(len(board)), 2):
            swapped = board[:i] + board[j] + board[i + 1 : j] + board[i] + board[j + 1 :]
            if swapped not in distances:
                distances[swapped] = distances[board] + 1
                queue.append(swapped)
    return distances


@pytest.mark.parametrize("target", ["letter", "abcdef", "bananas", "aabbccdd", "aabbccde", "aaabbccdd"])
def test_every_arrangement_agrees_with_breadth_first_search(target):
    distances = distances_by_breadth_first_search(target)
    assert {board: par(board, target) for board in distances} == distances


def test_the_example_in_the_rules():
    assert par("eltret", "letter") == 2


def test_different_tiles_have_no_par():
    assert par("abc", "abd") is None
    assert par("ab", "abb") is None


def test_twenty_letters_have_a_par_that_is_the_same_both_ways():
    rng = Random(1)
    for _ in range(200):
        target = rng.choices(ascii_lowercase[: rng.randint(3, 14)], k=20)
        start = rng.sample(target, 20)
        assert par(start, target) == par(target, start) is not None


def test_a_board_that_is_too_hard_has_no_par():
    arrows = [(letter, (letter + step) % 20) for letter in range(20) for step in (1, 2, 3)]
    start, target = ([ascii_lowercase[letter] for letter in side] for side in zip(*arrows, strict=True))
    assert par(start, target) is None
