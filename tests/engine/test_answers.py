"""Answers as a language teacher would mark them."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.engine import moves
from bot.engine.cells import Verdict
from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry
from bot.engine.typed import MessageKind, classify
from bot.services.words.decks import StoredDeck
from tests.engine.table import ANA, Table, deck_of
from tests.school import text_of

SHARED = Path(__file__).parents[3] / "shared" / "hard-lists" / "answers.json"


def cases():
    for line in Path(__file__).with_name("answers.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            languages, cell, *guesses = map(str.strip, line.split("¦"))
            for language in languages.split():
                yield language, cell, *([*filter(None, each.split("|"))] for each in guesses)


def play(cell, language, guess):
    """Type a guess in a channel's game of recall: whether it is taken as a move, and what then comes of it."""
    table = Table(Entry(cell, "a clue"), mode="recall", language=language)
    return classify(table.game, table.deck, guess), table.play(moves.Guess(guess, player=ANA))


def wins(cell, language, guess):
    kind, step = play(cell, language, guess)
    assert kind is MessageKind.MOVE or step.outcome is not moves.Outcome.RIGHT, guess
    return step.outcome is moves.Outcome.RIGHT


@pytest.mark.parametrize(("language", "cell", "right", "near", "wrong"), list(cases()))
def test_answers_are_marked_as_a_teacher_would(language, cell, right, near, wrong):
    assert [guess for guess in [*right, *near, *wrong] if wins(cell, language, guess)] == right
    deck = deck_of(cell, language=language)
    for guess in near:
        assert deck.judge(Entry(cell), guess) is Verdict.NEAR, guess
        assert deck.sieve(Entry(cell)).passes(guess), guess


@pytest.mark.skipif(not SHARED.exists(), reason="the shared answers are not beside this checkout")
def test_the_shared_answers():
    rows = json.loads(SHARED.read_text("utf-8"))
    assert [[*row[:3], wins(*row[:3])] for row in rows] == rows


@pytest.mark.parametrize(("cell", "guess"), [("it's", "its"), ("we're", "were"), ("-40", "40")])
def test_another_word_or_value_is_a_near_miss_and_no_free_anagram(cell, guess):
    _, step = play(cell, "en", guess)
    assert (step.outcome, step.verdict) == (moves.Outcome.WRONG, Verdict.NEAR)


@pytest.mark.parametrize(
    ("language", "cell", "guess", "verdict"),
    [
        ("en", "colour", "color", Verdict.NEAR),
        ("ja", "ねこ", "neko", Verdict.NEAR),
        ("en", "rely on sb", "rely on someone", Verdict.EXACT),
        ("fa", "کودک", "كودك", Verdict.EXACT),
    ],
)
def test_a_strict_list_wants_its_own_spelling(language, cell, guess, verdict):
    assert deck_of(cell, language=language, strict=True).judge(Entry(cell), guess) is verdict


@pytest.mark.parametrize(
    ("language", "word", "other", "guess"),
    [
        ("es", "el papá", "la papa", "papa"),
        ("es", "si", "sí", "Sí!"),
        ("de", "schön", "schon", "schon"),
        ("en", "tyre", "to tire", "tire"),
        ("en", "dog's", "dogs", "dogs"),
        ("zh", "mǎi", "mài", "mài"),
    ],
)
def test_a_forgiven_spelling_that_is_another_listed_word_is_a_near_miss(language, word, other, guess):
    entry, options = Entry(word), DeckOptions(language)
    assert StoredDeck([entry], options).judge(entry, guess).is_right
    whole = StoredDeck([entry, Entry(other)], options)
    for deck in (whole, whole.part([entry]), whole.part([entry]).part([entry])):
        assert deck.judge(entry, guess) is Verdict.NEAR
        assert deck.judge(entry, word) is Verdict.EXACT


def test_a_stored_round_is_won_by_what_its_tiles_spell():
    table = Table(Entry("speed = distance / time"))
    table.game = replace(
        table.game, round=replace(table.game.round, answers=("speed",), tiles=tuple("deeps"))
    )
    assert classify(table.game, table.deck, "Speed") is MessageKind.MOVE
    assert table.play(moves.Guess("Speed", player=ANA)).outcome is moves.Outcome.RIGHT


def test_a_clue_hides_the_other_spelling():
    table = Table(Entry("neighbour", "person next door (US neighbor)"))
    assert "next door (US ____)" in table.says(moves.AskMeaning(player=ANA))


@pytest.mark.parametrize("language", ["en", "und"])
@pytest.mark.parametrize(
    ("word", "meaning", "guess", "is_right"),
    [
        ("car", "el coche", "the car", True),
        ("car; automobile", "el coche", "An automobile", True),
        ("colour", "el color", "the color", True),
        ("eat", "comer", "to eat", True),
        ("wash", "sich waschen", "to wash", True),
        ("book", "el libro", "to book", False),
        ("to book", "reservar", "the book", False),
        ("car", "el coche", "el car", False),
        ("car", "el coche", "the cat", False),
    ],
)
def test_a_reversed_word_may_be_given_its_article(language, word, meaning, guess, is_right):
    entry = Entry(word, meaning)
    deck = StoredDeck([entry], DeckOptions(language, is_reversed=True))
    assert deck.judge(entry, guess).is_right is is_right
    assert deck.sieve(entry).passes(guess) or not is_right


@pytest.mark.parametrize(
    ("content", "options", "chat", "answer"),
    [
        ('Latin,English\n"porto, -are",carry', {"mode": "recall"}, "are", "portare"),
        ("word,meaning\nがっこう,school", {}, "school", "gakkou"),
        ("word,meaning\nneighbour,person next door", {}, "next door", "neighbor"),
        ("word,meaning\nlook after s.o.,care for", {}, "someone", "look after someone"),
        ("word,meaning\nel coche,car", {"reverse": True}, "the", "the car"),
    ],
)
async def test_a_natural_answer_wins_in_a_channel(school, content, options, chat, answer):
    await school.start(content, rounds=1, **options)
    await school.ana.send(school.channel, chat)
    assert "You got it" not in " ".join(map(text_of, school.public()))
    await school.ana.send(school.channel, answer)
    assert "You got it" in " ".join(map(text_of, school.public()))
