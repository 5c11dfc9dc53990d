"""A game on the bare engine, with a clock that the test moves."""

from bot.engine import game as engine
from bot.engine import moves
from bot.engine.lists.deck import Deck
from bot.engine.lists.entries import Entry
from bot.engine.state import Player, Rules
from bot.lexicon import load_lexicon
from bot.wording.errors import explain
from bot.wording.play import Wording

HOST, ANA, BEN = Player(1, "host"), Player(2, "ana"), Player(3, "ben")
TEACHER = Player(9, "teacher", teacher=True)


def saying(text):
    """For `pytest.raises(check=...)`: the error, once worded, has this text."""
    return lambda error: text in explain(error)


def deck_of(*entries, strict=False, language="en"):
    return Deck(
        [Entry(each) if isinstance(each, str) else each for each in entries],
        load_lexicon("en"),
        language,
        strict=strict,
    )


class Table:
    def __init__(self, *entries, mode="meanings", strict=False, seed=1, language="en", **rules):
        self.now = 1000.0
        self.deck = deck_of(*entries, strict=strict, language=language)
        rules = {"instant": True, "in_order": True, "speed_bonus": False, "limit_bursts": False, **rules}
        self.game = engine.start(Rules(mode, **rules), self.deck, host=HOST, seed=seed, now=self.now)

    def play(self, move):
        step = engine.apply(self.game, move, self.deck, self.now)
        self.game = step.game
        return step

    def says(self, move):
        return Wording().feedback(self.play(move), move.player.id)

    def guess(self, text, player=ANA, **more):
        return self.says(moves.Guess(text, player=player, **more))

    def wait(self, seconds):
        self.now += seconds
        self.play(moves.Tick())

    def points(self, player=ANA):
        return self.game.scores[player.id].points
