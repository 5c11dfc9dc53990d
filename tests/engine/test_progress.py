"""Streaks, shuffles, and moves that come a moment late."""

from itertools import takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine import moves
from bot.engine.lateness import for_the_word_on_show
from tests.engine.table import ANA, BEN, HOST, TEACHER, Table, saying

WORDS = ["house", "garden", "window", "pencil", "rabbit", "summer", "jacket", "forest"]


@given(st.lists(st.sampled_from(["right", "miss", "accepted", "accepted late"]), max_size=7))
def test_a_streak_is_the_run_of_words_solved(history):
    table = Table(*WORDS, everyone=True, rounds=8)
    for number, how in enumerate([*history, "right"]):
        table.guess(WORDS[number] if how == "right" else f"qq{number}", round=number + 1)
        if how == "accepted":
            table.play(moves.Accept(f"qq{number}", player=TEACHER, round=number + 1))
        if number and history[number - 1] == "accepted late":
            table.play(moves.Accept(f"qq{number - 1}", player=TEACHER, round=number))
        table.play(moves.Next(player=HOST))
    run = len(list(takewhile(lambda how: how != "miss", reversed(history))))
    assert table.game.scores[ANA.id].streak == run + 1


def test_a_shuffle_is_free_private_and_never_the_answer():
    table = Table("stop", "spot")
    boards = [table.game.round.tiles]
    for _ in range(30):
        boards.append(table.play(moves.Shuffle(player=ANA)).round.tiles_for(ANA.id))
        assert boards[-1] != boards[-2] and sorted(boards[-1]) == sorted("stop")
    assert not {"stop", "spot"} & set(map("".join, boards))
    assert table.game.round.tiles_for(BEN.id) == boards[0]
    table.guess("stop")
    assert table.points() == 100
    with pytest.raises(moves.Refusal, check=saying("only by swaps")):
        Table("stop", mode="swap").play(moves.Shuffle(player=ANA))


@pytest.mark.parametrize("late", [moves.Guess("qqq", player=ANA), moves.AskHint(player=ANA)])
def test_a_move_just_after_the_time_ran_out_is_for_the_old_word(late):
    table = Table(*WORDS, rounds=3, seconds=30)
    table.wait(30)
    table.wait(2)
    with pytest.raises(moves.QuietRefusal, check=saying("That word is over")):
        table.play(late)
    table.wait(1)
    assert table.play(late).round.number == 2


@pytest.mark.parametrize("rounds", [3, None])
def test_next_just_after_the_time_ran_out_does_nothing(rounds):
    table = Table(*WORDS, rounds=rounds, seconds=30)
    table.wait(30)
    with pytest.raises(moves.QuietRefusal, check=saying("Word 1 had just ended")):
        for_the_word_on_show(table.game, moves.Next(player=HOST), table.now + 2)
    table.wait(3)
    table.play(for_the_word_on_show(table.game, moves.Next(player=HOST), table.now))
    assert table.game.round.number == (3 if rounds else 2)


def test_a_host_can_skip_several_words_quickly_but_not_one_that_a_win_has_just_brought():
    table = Table(*WORDS, rounds=5)
    for _ in range(2):
        table.play(for_the_word_on_show(table.game, moves.Skip(player=HOST), table.now))
    table.guess("window")
    with pytest.raises(moves.QuietRefusal, check=saying("Word 3 had just ended")):
        for_the_word_on_show(table.game, moves.Skip(player=HOST), table.now + 1)
