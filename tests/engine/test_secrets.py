from random import Random

import pytest

from bot.engine import game as engine
from bot.engine import moves
from bot.engine.dealing import Secrecy
from bot.engine.state import Finish, Rules
from tests.engine.table import ANA, BEN, HOST, TEACHER, Table, deck_of

WORDS = ["garden", "window", "pencil", "rabbit", "castle", "bottle", "monkey"]


@pytest.mark.parametrize("seed", range(40))
def test_words_that_come_and_go_are_never_revealed_nor_played_twice(seed):
    rng, deck, secret = Random(seed), deck_of(*WORDS), set()

    def secrecy_of(entry):
        return Secrecy.SECRET if entry.word in secret else Secrecy.NONE

    rounds = rng.randint(1, len(WORDS))
    game = engine.start(Rules("meanings", rounds, instant=True), deck, host=HOST, seed=seed, now=0)
    played = []
    while not game.over:
        secret = set(rng.sample(WORDS, 2))
        word = game.round.entry.word
        move = rng.choice([moves.Skip(player=HOST), moves.Guess(word, player=ANA)])
        step = engine.apply(game, move, deck, 0, secrecy_of)
        game = step.game
        assert step.round.revealed == step.was_played == (word not in secret)
        assert game.over or game.round.entry.word not in secret
        played += [word] * step.was_played
    assert len(played) == len(set(played))
    if game.finish is Finish.COMPLETED:
        assert len(played) == rounds
    else:
        assert game.finish is Finish.ONLY_SECRETS and {*WORDS} - {*played} <= secret


def test_a_deal_looks_at_no_more_words_on_a_longer_list():
    def looks(size):
        asked, deck = [], deck_of(*(f"word{number}" for number in range(size)))
        with pytest.raises(moves.OnlySecrets):
            engine.start(
                Rules("meanings", in_order=True),
                deck,
                host=HOST,
                seed=1,
                now=0,
                secrecy_of=lambda entry: asked.append(entry) or Secrecy.SECRET,
            )
        return len(asked)

    assert looks(600) == looks(3000)


def test_an_answer_that_a_solver_types_halves_those_that_follow():
    table = Table("garden", "window", everyone=True, rounds=2)
    table.guess("garden")
    table.guess("danger", BEN, in_public=True)
    table.guess("garden", HOST)
    assert table.play(moves.Guess("garden", player=ANA, in_public=True)).refusal
    table.guess("garden", BEN)
    table.play(moves.Next(player=TEACHER))
    table.guess("window", BEN)
    assert [table.points(each) for each in (ANA, HOST, BEN)] == [100, 100, 150]
