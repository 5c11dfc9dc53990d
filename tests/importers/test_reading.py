"""Warnings, refusals, the teacher's corrections, and the report in a terminal."""

import json
import pickle

import pytest

from bot.engine.lists.entries import Entry, word_identity
from bot.errors import UserError
from bot.importers import MAX_BYTES, MAX_ENTRIES, NO_COLUMN, clean_entry, refuse_size
from bot.terminal.check import report
from tests.importers.reading import brief, read, warned

TABLE = "No.,Spanish,English,French\n1,perro,dog,chien\n2,gato,cat,chat\n"


def test_a_repeated_word_is_kept_once_with_its_meanings_joined():
    reading = read("bank,river side\npapa,potato\nBank,money place\npapá,dad\nbank,River side\n")
    assert brief(reading) == "bank=river side; money place | papa=potato | papá=dad"
    assert warned(reading) == [3, 5]


def test_unplayable_words_are_left_out():
    reading = read(f"I\naaa\n{'ab' * 30}\n{'ab' * 30}c\n")
    assert (brief(reading), warned(reading)) == ("ab" * 30, [1, 2, 4])
    assert "over 60 letters" in reading.warnings[-1].message


def test_a_cell_is_judged_by_the_answer_that_is_scrambled():
    many = "sofa; couch; settee; davenport; chesterfield; divan; loveseat; daybed; futon; lounge"
    reading = read(f'word,meaning\n"{many}",a seat\nI (pronoun of the speaker),\ncat,a pet\n')
    assert (brief(reading), warned(reading)) == (f"{many}=a seat | cat=a pet", [3])


def test_a_word_that_cannot_be_scrambled_is_kept_for_its_meaning():
    reading = read("word,meaning\n水,water\n妈妈,mother\n火,\n?!,marks\n")
    assert (brief(reading), warned(reading)) == ("水=water | 妈妈=mother", [2, 4, 5])
    assert "cannot be scrambled and has no meaning" in reading.warnings[1].message
    assert "has no letters" in reading.warnings[2].message


def test_long_text_is_cut_at_the_limit_that_the_warning_states():
    reading = read(f"word,meaning,sentence\ncat,{'a' * 501},{'b' * 501}\ndog,{'c' * 500},\ndog,more,\n")
    cat, dog = reading.entries
    assert (cat.meaning, cat.sentence, dog.meaning) == ("a" * 499 + "…", "b" * 499 + "…", "c" * 499 + "…")
    assert warned(reading) == [2, 2, 4]
    assert all("500 characters" in warning.message for warning in reading.warnings)


@pytest.mark.parametrize(
    ("text", "line", "entries"),
    [
        ("Antarctica\ncat,a pet\ndog,a friend\n", 1, "Antarctica | cat=a pet | dog=a friend"),
        ("No,Word,Meaning\n1,cat,a pet\n\nAsia\n2,dog,a friend\n", 4, "cat=a pet | Asia | dog=a friend"),
        ("Asia,Big\nWord,Meaning\ncat,a pet\n", 1, "Asia=Big | cat=a pet"),
        ("Word,Meaning\nPalabra,Significado\ncat,a pet\n", 2, "Palabra=Significado | cat=a pet"),
        (
            "Anifail,Ystyr\ncat,a pet\ndog,a pal\nhen,a bird\n",
            1,
            "Anifail=Ystyr | cat=a pet | dog=a pal | hen=a bird",
        ),
    ],
)
def test_a_line_that_was_left_out_can_be_kept(text, line, entries):
    assert [(each.place, each.kept) for each in read(text).left_out] == [((0, line), False)]
    for reading in (read(text, kept_lines=frozenset({(0, line)})), read(text, keep_all_lines=True)):
        assert brief(reading) == entries
        assert [each.kept for each in reading.left_out] == [True]
        assert not any("left it out" in warning.message for warning in reading.warnings)


def test_a_faulty_pair_keeps_its_answer_and_suggests_the_likely_word():
    reading = read("bta:bat\naurdclno:caluldron\nmoon:Moon\nwbe:web\n")
    assert [entry.scramble for entry in reading.entries] == ["bta", None, None, "wbe"]
    assert (brief(reading), warned(reading)) == ("bat | caluldron | Moon | web", [2, 3])
    assert "cauldron" in reading.warnings[0].message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
        (b"Word;Meaning\n", "no words"),
        (b"I\naaa\n", "no word that can be played"),
        ("水\n火\n".encode(), "cannot be scrambled and has no meaning"),
        (b'{"words": []}', "JSON, but I found no list"),
        (b"Question,Answer 1,Answer 2,Correct\nWho?,cat,dog,\n", "no answer marked as right"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"\xff\xd8\xff\xe0", "image"),
        (b"{\\rtf1\\ansi cat}", "RTF"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
        (b'[{"word": "cat"', "JSON"),
        (b"PK\x03\x04 and no more", "damaged"),
        (bytes(range(256)), "not text"),
    ],
)
def test_a_refusal_names_the_cause_and_shows_a_good_file(data, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        read(data)
    example = read("\n".join(str(refusal.value).splitlines()[-2:]))
    assert (example.kind, len(example.entries)) == ("meanings", 2)


@pytest.mark.slow
def test_limits():
    refuse_size(MAX_BYTES)
    assert brief(read("cat,pet\n" + ",,,\n" * 1_048_575)) == "cat=pet"
    with pytest.raises(UserError, match="too many cells"):
        read("ab," * 2_100_000)
    with pytest.raises(UserError, match="10 MB"):
        read(b"a" * (MAX_BYTES + 1))
    with pytest.raises(UserError, match=f"{MAX_ENTRIES:,}"):
        read("".join(f"w{number}\n" for number in range(MAX_ENTRIES + 1)))


def test_a_reading_says_how_the_file_was_understood():
    reading = read(TABLE)
    assert [(column.name, column.sample, column.role) for column in reading.columns] == [
        ("No.", "1", "unused"),
        ("Spanish", "perro", "word"),
        ("English", "dog", "meaning"),
        ("French", "chien", "unused"),
    ]
    assert reading.encoding == "utf-8"
    assert reading.description == "Words with meanings (commas), below a header on line 1."
    assert pickle.loads(pickle.dumps(reading)) == reading


@pytest.mark.parametrize(
    ("text", "choices", "entries"),
    [
        (TABLE, {"word_column": 3}, "chien=dog | chat=cat"),
        ("Spanish,English\nperro,dog\ngato,cat", {"meaning_column": 0}, "dog=perro | cat=gato"),
        (TABLE, {"word_column": 2, "meaning_column": 3}, "dog=chien | cat=chat"),
        (TABLE, {"meaning_column": NO_COLUMN}, "perro | gato"),
        ("perro,dog\ngato,cat", {"word_column": 1}, "dog=perro | cat=gato"),
        ("cat,dog,hen\nowl,fox", {"only_words": True}, "cat | dog | hen | owl | fox"),
        ("cat,dog,hen\nowl,fox,bee", {"meaning_column": 1}, "cat=dog | owl=fox"),
        ("ice cream\nblack cat", {"only_words": True}, "ice | cream | black | cat"),
        ("hot cross bun\nbig black cat", {"word_column": 0}, "hot cross bun | big black cat"),
        ("perro-dog\ngato-cat", {"only_words": True}, "perro-dog | gato-cat"),
        ("twelve,12\nforty,40", {"meaning_column": 1}, "twelve=12 | forty=40"),
        ("chat\ncat\nlion\nlion", {"meanings_below": True}, "chat=cat | lion=lion"),
        (
            "le chat\ncat\nle chien\ndog\nla vache\na cow",
            {"only_words": True},
            "le chat | cat | le chien | dog | la vache | a cow",
        ),
        ('{"pets": ["cat", "dog"], "food": ["egg"]}', {"word_column": 1}, "cat | dog | egg"),
        ("listen,silent\nbelow,elbow", {"meaning_column": 1}, "listen=silent | below=elbow"),
    ],
)
def test_the_teacher_can_correct_a_reading(text, choices, entries):
    assert brief(read(text, **choices)) == entries


def test_a_column_that_is_not_there_is_refused():
    with pytest.raises(UserError, match="no column 9"):
        read(TABLE, word_column=8)


def test_an_entry_typed_by_hand():
    assert clean_entry(" ice\u200b  cream ", " cold\xa0food ", "") == Entry("ice cream", "cold food")
    with pytest.raises(UserError, match="cannot be scrambled"):
        clean_entry("aaa")
    assert clean_entry("水", "water") == Entry("水", "water")
    with pytest.raises(UserError, match="at most 500"):
        clean_entry("cat", "x" * 501)


def test_word_identity():
    assert word_identity("PAPÁ") == word_identity("papa\u0301") != word_identity("papa")
    assert word_identity("ΟΔΟΣ") == word_identity("οδοσ")
    assert word_identity("Maße") != word_identity("Masse")


def test_report_puts_entries_on_stdout_and_warnings_on_stderr(capsys):
    reading = read("word,meaning,sentence\ncafé,a bar,The café shut.\nI,,\n")
    report(reading, as_json=False)
    plain = capsys.readouterr()
    assert plain.out == "café: a bar | The café shut.\n"
    assert plain.err.startswith("Line 3: ")
    report(reading, as_json=True)
    document = json.loads(capsys.readouterr().out)
    assert document["kind"] == "meanings"
    assert document["entries"] == [
        {"word": "café", "meaning": "a bar", "scramble": None, "sentence": "The café shut."}
        | {"answers": ["café"], "reading": None, "unit": None, "units": [], "also": []}
    ]
    assert document["warnings"] == [
        {"line": 3, "message": reading.warnings[0].message, "cause": reading.warnings[0].cause}
    ]
