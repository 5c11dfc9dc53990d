from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine import moves
from bot.engine.lists.entries import Entry
from bot.engine.moves import Refusal
from bot.engine.state import Finish, Phase
from bot.engine.typed import read_move
from tests.engine.table import ANA, BEN, HOST, TEACHER, Table, deck_of, saying

LETTER = Entry("letter", "a letter in the post", "eltret", "She wrote a letter.")


@given(size=st.integers(1, 40), seed=st.integers(0, 2**62))
def test_the_shuffle_gives_every_word_once(size, seed):
    deck = deck_of(*(f"word{number}" for number in range(size)))
    assert {deck.shuffled(seed, position) for position in range(size)} == set(deck.entries)


def test_the_shuffle_favours_no_order():
    deck = deck_of("one", "two", "three")
    orders = Counter(tuple(deck.shuffled(seed, at).word for at in range(3)) for seed in range(1200))
    assert len(orders) == 6
    assert all(150 < times < 250 for times in orders.values())


@given(seed=st.integers(0, 10**6))
def test_a_scramble_is_a_real_word_only_when_there_is_no_other(seed):
    assert "".join(Table("stop", seed=seed).game.round.tiles) not in {"tops", "pots", "spot", "post", "opts"}
    assert Table("no", seed=seed).game.round.tiles == ("o", "n")


def test_the_challenge_gives_one_more_letter_for_each_guess_and_never_the_last():
    table = Table("zombie", challenge=True)
    hints = [table.guess("wrong").splitlines()[1] for _ in range(5)]
    assert hints == [
        f"Hint: {each}"
        for each in ("z _ _ _ _ _", "z o _ _ _ _", "z o m _ _ _", "z o m b _ _", "z o m b i _")
    ]
    assert table.says(moves.AskHint(player=ANA)) == "Hint: z o m b i _"
    assert "You are out for this word" in table.guess("wrong")
    with pytest.raises(Refusal, check=saying("out of guesses")):
        table.guess("zombie")
    assert table.guess("zombie", BEN) == "You got it!"


def test_alone_the_last_wrong_guess_reveals_the_word():
    table = Table("bat", "house", challenge=True, solo=True)
    for _ in range(3):
        table.guess("no", HOST)
    assert (table.game.phase, table.game.round.revealed) == (Phase.ASKING, True)


@pytest.mark.parametrize(("words", "other"), [(["listen"], "SILENT"), (["zorbly", "lyzorb"], "lyzorb")])
def test_another_real_word_costs_no_guess_and_no_step(words, other):
    table = Table(*words, mode="swap")
    assert "good word, but not this one" in table.guess(other)
    assert table.guess(words[0]) == "Congratulations! You solved the secret in 1 step."
    assert table.points() == 100


def test_a_strict_list_needs_its_accents():
    assert Table("élève").guess("eleve") == "You got it!"
    assert Table("élève", strict=True).guess("eleve") == "Wrong, try again\nYou are close!"


def test_help_masks_the_answer_and_costs_once():
    table = Table(LETTER)
    for _ in range(3):
        assert table.says(moves.AskMeaning(player=ANA)) == "The word means: a ____ in the post"
    assert table.says(moves.AskHint(player=ANA)) == "Hint: She wrote a ____."
    assert table.says(moves.AskHint(player=ANA)) == "Hint: She wrote a ____.\nHint: l _ _ _ _ _"
    table.guess("nope")
    table.guess("letter")
    assert table.points() == 60


def test_asking_for_a_meaning_that_is_not_there_is_free():
    table = Table("house")
    assert "has no meaning" in table.says(moves.AskMeaning(player=ANA))
    table.guess("house")
    assert table.points() == 100


def test_speed_never_outweighs_a_wrong_try():
    table = Table(LETTER, everyone=True, speed_bonus=True, seconds=30)
    table.guess("nope")
    table.guess("letter")
    table.wait(29.9)
    table.guess("letter", BEN)
    assert (table.points(ANA), table.points(BEN)) == (99, 100)


def test_swaps_over_par_cost_and_bad_moves_are_no_steps():
    table = Table(LETTER, mode="swap", challenge=True)
    for bad, cause in (
        ((0, 6), "out of range"),
        ((-1, 2), "out of range"),
        ((1, 1), "same index"),
        (("a", 1), "not a number"),
    ):
        with pytest.raises(Refusal, check=saying(cause)):
            table.play(moves.Swap(*bad, player=ANA))
    with pytest.raises(Refusal, check=saying("swaps only")):
        table.guess("letter")
    said = [table.says(moves.Swap(*pair, player=ANA)) for pair in ((0, 2), (0, 2), (0, 1), (3, 5))]
    assert said[-1] == "Congratulations! You solved the secret in 4 steps."
    assert (table.game.round.par, table.points()) == (2, 90)


def test_a_right_answer_within_two_seconds_of_the_first_also_scores():
    table = Table("house", "garden", rounds=2)
    table.guess("house")
    table.wait(2)
    assert table.guess("house", BEN) == "You got it!"
    table.wait(0.1)
    with pytest.raises(moves.QuietRefusal, check=saying("That word is over")):
        table.guess("house", HOST)
    assert table.game.previous.solvers == (ANA.id, BEN.id)
    assert table.game.round.plays == {}


@pytest.mark.parametrize(
    "late",
    [
        {"text": "huose"},
        {"text": "mouse"},
        {"text": "cat", "round": 1},
        {"text": "cat", "before_puzzle": True},
    ],
)
def test_a_late_wrong_answer_does_not_count_against_the_next_word(late):
    table = Table("house", "garden", rounds=2)
    table.guess("house")
    with pytest.raises(moves.QuietRefusal):
        table.guess(player=BEN, **late)
    assert table.guess("cat", BEN) == "Wrong, try again"


def test_a_burst_of_five_guesses_must_wait():
    table = Table("house", limit_bursts=True)
    for _ in range(5):
        table.guess("nope")
    with pytest.raises(Refusal, check=saying("Slow down")):
        table.guess("house")
    assert table.guess("nope", BEN) == "Wrong, try again"
    table.wait(10)
    assert table.guess("house") == "You got it!"


def test_the_clock_starts_on_delivery_and_stands_still_in_a_pause():
    table = Table("house", "garden", seconds=10, instant=False)
    table.wait(60)
    table.play(moves.Delivered(table.game.scene, 1))
    table.wait(6)
    table.play(moves.Pause(player=TEACHER))
    table.wait(1200)
    table.play(moves.Resume(player=TEACHER))
    table.wait(3.9)
    assert table.game.phase is Phase.OPEN
    table.wait(0.1)
    assert table.game.phase is Phase.ASKING


def test_accept_credits_all_who_gave_the_answer_as_of_when_they_gave_it():
    table = Table("colour", "house", everyone=True, rounds=2)
    table.guess("culler")
    table.guess("nope")
    table.guess("nope", BEN)
    table.guess("CULLER", BEN)
    table.guess("colour", BEN)
    table.play(moves.Next(player=HOST))
    with pytest.raises(Refusal, check=saying("Only a teacher")):
        table.play(moves.Accept("culler", player=HOST, round=1))
    assert set(table.play(moves.Accept("Culler", player=TEACHER, round=1)).accepted) == {"culler", "CULLER"}
    assert (table.points(ANA), table.points(BEN), table.game.scores[BEN.id].solved) == (100, 90, 1)
    with pytest.raises(Refusal, check=saying("Nobody gave that answer")):
        table.play(moves.Accept("culler", player=TEACHER, round=3))


def test_a_word_whose_only_scramble_is_another_word_is_passed_over():
    table = Table("on", "no", "house", rounds=3)
    table.guess("house")
    assert table.game.finish is Finish.EXHAUSTED
    with pytest.raises(Refusal, check=saying("No word on this list can be scrambled")):
        Table("on", "no")


def test_only_the_host_or_a_teacher_ends_a_pause():
    table = Table("house", "garden")
    table.guess("house")
    table.play(moves.Pause(player=TEACHER))
    with pytest.raises(Refusal, check=saying("paused")):
        table.play(moves.Continue(True, player=ANA))
    table.play(moves.Continue(True, player=HOST))
    assert table.guess("garden") == "You got it!"


@pytest.mark.parametrize("ending", [moves.Leave(player=ANA), moves.Accept("nope", player=TEACHER, round=2)])
def test_a_pause_outlasts_a_word_that_ends_during_it(ending):
    table = Table("house", "garden", "window", rounds=3, seconds=10, everyone=True, roster=True)
    table.guess("house")
    table.play(moves.Next(player=HOST))
    table.guess("nope")
    table.play(moves.Pause(player=TEACHER))
    table.wait(5)
    table.play(ending)
    table.wait(60)
    table.play(moves.Resume(player=TEACHER))
    table.wait(9.9)
    assert (table.game.round.number, table.game.phase) == (3, Phase.OPEN)
    table.wait(0.1)
    assert table.game.over


def test_the_last_word_sent_again_is_late_and_not_a_win_on_this_one():
    table = Table("house", "garden", rounds=2)
    table.guess("house")
    with pytest.raises(moves.QuietRefusal, check=saying("That word is over")):
        table.guess("house")


@pytest.mark.parametrize(
    ("word", "text", "meant"),
    [
        ("letter", "2, 3", ("2", "3")),
        ("letter", "2,3", ("2", "3")),
        ("letter", "2、3", ("2", "3")),
        ("letter", "２，３", ("２", "３")),
        ("letter", "1, 2", ("1", "2")),
        ("letter", "1, 2, 3", ("2", "3")),
        ("letter", "1, a b", ("a", "b")),
        ("letter", "0 x", ("0", "x")),
        ("letter", "2, 4 ever", "4 ever"),
        ("letter", "2:elect", "elect"),
        ("letter", "black cat", "black cat"),
        ("route 66", "rout 66", "rout 66"),
        ("route 66", "2, route66", "route66"),
        ("route 66", "5 6", ("5", "6")),
        ("1984", "1948", "1948"),
        ("1984", "2, 1984", "1984"),
        ("1984", "2, 3", ("2", "3")),
    ],
)
def test_a_typed_swap_is_told_from_a_guess(word, text, meant):
    table = Table(word, mode="swap")
    move = read_move(table.game, table.deck, text, ANA)
    assert (move.text if isinstance(move, moves.Guess) else (move.first, move.second)) == meant


@pytest.mark.parametrize("text", ["0", "2,", "0 1 2", "0-1", "1, 0 1 2"])
def test_a_swap_that_cannot_be_read_is_no_guess(text):
    table = Table(LETTER, mode="swap")
    with pytest.raises(Refusal, check=saying("A swap takes two indexes")):
        read_move(table.game, table.deck, text, ANA)
