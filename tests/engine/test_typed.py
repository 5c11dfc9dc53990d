"""What a typed message is to a game. `chat.txt` is model-written classroom chat."""

from contextlib import suppress
from pathlib import Path

import pytest

from bot.engine import game as engine
from bot.engine import moves
from bot.engine.entries import Entry
from bot.engine.matching import same_letters
from bot.engine.modes import all_modes
from bot.engine.state import Rules
from bot.engine.typed import MessageKind, classify, is_plain_chat, read_move, sieves_of
from bot.services.builtin_lists import builtin_deck, builtin_names
from tests.engine.table import ANA, BEN, HOST, TEACHER, Table

LETTER = Entry("letter", "a note", "eltret")
CHAT = Path(__file__).with_name("chat.txt").read_text("utf-8").splitlines()
MOST_WORDS_TRIED = 200  # of one list


@pytest.mark.parametrize(
    ("word", "text", "kind"),
    [
        *(
            ("letter", text, "CHAT")
            for text in ("lol", "yes", "good morning all", "later", "help me", "hint")
        ),
        *(("letter", text, "MOVE") for text in ("?", "0 1", "||LETTER||", "rettel", "lettre")),
        *(("letter", text, "NEAR_MISS") for text in ("better", "leter", "letters")),
        ("that", "what", "CHAT"),
        ("the car, the automobile", "automobile", "MOVE"),
        ("the car, the automobile", "the car", "MOVE"),
        ("the car, the automobile", "rac", "MOVE"),
    ],
)
def test_what_counts_as_a_move_in_a_channel(word, text, kind):
    table = Table(word, mode="swap")
    assert classify(table.game, table.deck, text) is MessageKind[kind]


@pytest.mark.parametrize("name", builtin_names())
def test_chat_costs_nothing_against_any_built_in_word(name):
    assert len(set(CHAT)) >= 200
    deck = builtin_deck(name)
    game = engine.start(
        Rules("meanings", rounds=MOST_WORDS_TRIED, instant=True), deck, host=HOST, seed=1, now=0
    )
    while not game.over:
        for text in CHAT:
            if classify(game, deck, text) is MessageKind.MOVE and not same_letters(text, game.round.word):
                try:
                    after = engine.apply(game, read_move(game, deck, text, ANA, in_public=True), deck, 0)
                except moves.QuietRefusal:  # it is the word before
                    continue
                assert after.outcome is moves.Outcome.RIGHT, (text, game.round.word)
        game = engine.apply(game, moves.Skip(player=HOST), deck, 0).game
    assert game.round.number == min(len(deck.entries), MOST_WORDS_TRIED)


def test_nobody_pays_for_a_meaning_that_was_posted():
    table = Table(LETTER)
    table.play(moves.AskMeaning(player=BEN))
    assert table.says(moves.AskMeaning(player=ANA, in_public=True)) == "The word means: a note"
    table.guess("letter")
    table.guess("letter", BEN)
    assert table.points(ANA) == table.points(BEN) == 100


@pytest.mark.parametrize("typed", [moves.AskMeaning, lambda **who: moves.Guess("letter", **who)])
def test_where_answers_are_private_each_word_gets_one_pointer(typed):
    table = Table("house", LETTER, "garden", everyone=True, rounds=3)
    table.play(moves.AskMeaning(player=ANA, in_public=True))
    table.play(moves.Next(player=HOST))
    with pytest.raises(moves.QuietRefusal, match="That word is over"):
        table.guess("house", in_public=True)
    assert "Use the buttons" in table.says(typed(player=ANA, in_public=True))
    with pytest.raises(moves.QuietRefusal):
        table.play(typed(player=BEN, in_public=True))
    assert table.game.round.plays == {}


@pytest.mark.parametrize("rounds", [None, 9])
@pytest.mark.parametrize("mode", all_modes())
def test_the_quick_filter_drops_only_chat(mode, rounds):
    entries = [Entry("el coche, el carro", "car"), Entry("niño", "child"), LETTER, Entry("ねこ", "cat")]
    table = Table(*entries, mode=mode, rounds=rounds, language="es")
    tries = ["?", "？", "0 1", "2", "yes", "no", "carro", "coch", "NINO", "ネコ", "rettel", "car", "auto"]
    dropped = 0
    for move in [moves.Guess("auto", player=ANA), moves.Accept("auto", player=TEACHER)] + [
        moves.Skip(player=HOST)
    ] * 6:
        with suppress(moves.Refusal):
            table.play(move)
        sieves = sieves_of(table.game, table.deck)
        for text in (*tries, *CHAT):
            if is_plain_chat(sieves, text):
                dropped += 1
                assert classify(table.game, table.deck, text) is MessageKind.CHAT, text
    assert dropped > len(CHAT) / 2 or table.game.round.choices
