"""What a typed message is to a game. `chat.txt` is model-written classroom chat."""

from pathlib import Path

import pytest

from bot.engine import game as engine
from bot.engine import moves
from bot.engine.lists.entries import Entry
from bot.engine.spelling.matching import same_letters
from bot.engine.state import Rules
from bot.engine.typed import MessageKind, classify, read_move
from bot.engine.typed_words import BY_LANGUAGE, HINT, NO, SKIP, YES
from bot.language import LANGUAGES
from bot.services.words.builtin_lists import builtin_deck, builtin_names
from tests.engine.table import ANA, BEN, HOST, Table, saying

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
        *(("letter", text, "MOVE") for text in ("?", "0 1", "０、１", "||LETTER||", "rettel", "lettre")),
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
    with pytest.raises(moves.QuietRefusal, check=saying("That word is over")):
        table.guess("house", in_public=True)
    assert "Use the buttons" in table.says(typed(player=ANA, in_public=True))
    with pytest.raises(moves.QuietRefusal):
        table.play(typed(player=BEN, in_public=True))
    assert table.game.round.plays == {}


@pytest.mark.parametrize(
    ("text", "yes"),
    [
        *((text, True) for text in ("Yes", "sí", "si", "Sim!", "oui", "ja", "はい", "うん", "ハイ。")),
        *((text, False) for text in ("no", "não", "nao", "Non", "nein", "いいえ")),
    ],
)
def test_yes_and_no_in_every_language(text, yes):
    table = Table("house", "garden")
    table.guess("house")
    assert classify(table.game, table.deck, text) is MessageKind.MOVE
    assert read_move(table.game, table.deck, text, HOST) == moves.Continue(yes, player=HOST, round=1)


def test_each_language_has_words_to_type():
    assert BY_LANGUAGE.keys() == LANGUAGES.keys()
    assert all(all(words) for words in BY_LANGUAGE.values())
    kinds = (YES, NO, HINT, SKIP)
    assert sum(map(len, kinds)) == len(frozenset().union(*kinds) - {""})


@pytest.mark.parametrize("word", ["oui", "nein", "pista", "ヒント"])
def test_a_right_answer_is_never_taken_for_another_move(word):
    table = Table(word, "garden")
    for player in (ANA, BEN):  # Ben is a moment late, and the question has been asked.
        move = read_move(table.game, table.deck, word, player, in_public=True)
        assert table.play(move).outcome is moves.Outcome.RIGHT


def test_a_word_that_is_yes_still_answers_the_question_for_its_solver():
    table = Table("oui", "garden")
    table.guess("oui")
    assert read_move(table.game, table.deck, "oui", ANA) == moves.Continue(True, player=ANA, round=1)


@pytest.mark.parametrize("text", ["hint", "Pista", "dica", "indice", "Tipp", "ヒント"])
def test_a_hint_in_every_language(text):
    table = Table("house")
    assert isinstance(read_move(table.game, table.deck, text, ANA), moves.AskHint)
