"""Model-written files that cross two habits, such as numbering under a header or a hint after a pair."""

import pytest

from bot.errors import UserError
from tests.importers.reading import brief, raised, read

PETS = "cat=a small pet | dog=a loyal pet"

CASES = {
    "a title with the separator": ("Vocabulary: Unit 3\ncat: a small pet\ndog: a loyal pet\n", PETS, [1]),
    "a line to fill in": ("Name: ____ Date: ____\ncat: a small pet\ndog: a loyal pet\n", PETS, [1]),
    "a title with a comma above words": ("Class 5B,Autumn\n\ncat\ndog\nhen\n", "cat | dog | hen", []),
    "a title of two lines": ("Farm animals\nMs Lee\n\ncat\ndog\nhen\n", "cat | dog | hen", [1, 2]),
    "the word word on line two": ("Test\nWord\nApple\nPear\n", "Test | Word | Apple | Pear", []),
    "a unit column": ("Unit 1\tCat\tA pet\nUnit 1\tHen\tA bird\n", "Cat=A pet | Hen=A bird", []),
    "a unit column under languages": (
        "Unit,Spanish,English\nUnit 1,perro,dog\nUnit 2,gato,cat\n",
        "perro=dog | gato=cat",
        [],
    ),
    "source and target": ("source;target\ncat;a small pet\ndog;a loyal pet\n", PETS, []),
    "dialects": ("English (UK),Español (MX)\ncat,gato\n", "cat=gato", ["word"]),
    "codes above another script": (
        "en,el\ncat,γάτα\ndog,σκύλος\nhen,κότα\n",
        "cat=γάτα | dog=σκύλος | hen=κότα",
        [1],
    ),
    "a level first": (
        "easy,cat,a small pet\neasy,dog,a loyal pet\nhard,hen,a bird\n",
        f"{PETS} | hen=a bird",
        [],
    ),
    "a pronunciation column": ("cat,/kæt/,a small pet\ndog,/dɒɡ/,a loyal pet\n", PETS, []),
    "a sentence first": ("The cat slept.\ta small pet\tcat\nMy dog barks.\ta loyal pet\tdog\n", PETS, []),
    "short meanings first": (
        "very large,vast\nquick to learn,bright\nfull of joy,merry\n",
        "very large=vast | quick to learn=bright | full of joy=merry",
        ["word"],
    ),
    "phrasal verbs stay first": (
        "put up with,bear\nrun out of,lack\ngive up,quit\n",
        "put up with=bear | run out of=lack | give up=quit",
        ["word"],
    ),
    "numbers that are spelling": ("2-faced,false\n3-way,triple\n", "2-faced=false | 3-way=triple", []),
    "bare numbers before words": ("1 cat\n2 dog\n", "cat | dog", []),
    "a few glosses": ("cat\ndog 狗\nhen\nowl 猫头鹰\nfox\n", "cat | dog=狗 | hen | owl=猫头鹰 | fox", []),
    "full stops": ("cat. a small pet\ndog. a loyal pet\n", PETS, []),
    "a symbol": ("cat<>a small pet\ndog<>a loyal pet\n", PETS, []),
    "Q and A": ("Q: cat\nA: a small pet\n\nQ: dog\nA: a loyal pet\n", PETS, []),
    "text kept from Excel": ('="cat",a small pet\n="dog",a loyal pet\n', PETS, []),
    "a list as a sentence": ("cat, dog, hen, and owl.", "cat | dog | hen | owl", []),
    "dashes between words": ("cat - dog - hen - owl - fox", "cat | dog | hen | owl | fox", []),
    "wide spaces between words": ("cat  dog  hen\nowl  fox  bee\n", "cat | dog | hen | owl | fox | bee", []),
    "one row": ("perro;dog\n", "perro=dog", []),
    "one mistyped pair": ("aurdclno:caluldron\n", "caluldron", [1]),
    "Quizlet with semicolons in meanings": (
        'cat,pet; feline;dog,says "woof";hen,bird; fowl;',
        'cat=pet; feline | dog=says "woof" | hen=bird; fowl',
        [],
    ),
    "furigana": ("学校[がっこう]\tschool\n", "学校=school", []),
    "Anki cards": (
        "#html:true\ncat\tcat<hr id=answer>a small pet\ndog\tdog<hr id=answer>a loyal pet\n",
        PETS,
        [],
    ),
}


@pytest.mark.parametrize(("text", "entries", "lines"), CASES.values(), ids=CASES)
def test_form(text, entries, lines):
    reading = read(text)
    assert (brief(reading), raised(reading)) == (entries, lines)


@pytest.mark.parametrize("number", ["{} ", "{}\t", "{}.\t", "{}: ", "{} - ", "•\t"])
@pytest.mark.parametrize("mark", [",", "\t", ": ", " - "])
def test_numbering_under_a_header_that_does_not_name_it(number, mark):
    def typed(header, *rows):
        lines = [number.format(count) + mark.join(row) for count, row in enumerate(rows, 1)]
        return read("\n".join([mark.join(header), *lines]))

    meanings = typed(("Word", "Meaning"), ("cat", "a small pet"), ("dog", "a loyal pet"))
    assert (brief(meanings), raised(meanings)) == (PETS, [])
    pairs = typed(("Jumbled word", "Answer"), ("tca", "cat"), ("gdo", "dog"))
    assert ([(e.scramble, e.word) for e in pairs.entries], raised(pairs)) == (
        [("tca", "cat"), ("gdo", "dog")],
        [],
    )


@pytest.mark.parametrize("hint", [", {}", "\t{}", " - {}", " ({})", " | {}"])
def test_a_hint_follows_a_pair_with_another_mark(hint):
    reading = read(f"tca:cat{hint.format('a small pet')}\ngdo:dog{hint.format('a loyal pet')}\n")
    assert (reading.kind, brief(reading), raised(reading)) == ("pairs", PETS, [])


def test_phrases_among_pairs_with_a_spaced_colon():
    assert (
        brief(read("tca: cat\ngdo: dog\nneh: hen\ncei mcrea: ice cream\n")) == "cat | dog | hen | ice cream"
    )


@pytest.mark.parametrize("between", ["%%", " // ", "\\n", "||"])
@pytest.mark.parametrize("inner", ["\t", ",", " - ", "##"])
def test_quizlet_with_marks_of_the_teachers_own(inner, between):
    cards = [("well-known", "famous"), ("timid", "shy, meek"), ("ice cream", "It is cold.")]
    reading = read(between.join(map(inner.join, cards)))
    assert ([(e.word, e.meaning) for e in reading.entries], raised(reading)) == (cards, [])


def test_a_cloze_note_gives_its_hidden_word():
    entry = read("#separator:tab\n#html:true\nThe {{c1::cat::pet}} slept.\ta small pet\n").entries[0]
    assert (entry.word, entry.meaning, entry.sentence) == ("cat", "a small pet", "The cat slept.")


def test_a_file_of_numbers_is_refused():
    with pytest.raises(UserError, match="no words"):
        read("123\n456\n")
