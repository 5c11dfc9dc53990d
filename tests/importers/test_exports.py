"""An export comes back as the same list, also after a teacher or a spreadsheet has changed the file."""

import csv
import io
from random import Random

import pytest

from bot.engine.lists.entries import Entry
from bot.importers import export_csv
from tests.importers.files import xlsx
from tests.importers.reading import read, warned

CAT = Entry("cat", "a pet")
TUNDRA = Entry("tundra", "cold, treeless land")

WORDS = [
    "Antarctica",
    "New Zealand",
    "NATO",
    "el coche, el carro",
    "sofa; couch",
    "bark (dog)",
    "négro/a",
    "listen",
]
MEANINGS = [None, "silent", "cold, bare; dry", 'a "quote"', "two\nlines", "=1+1", "time: 12 - 1"]
UNITS = ["1", "10", "Unit 3: Pets", "Food, drink", "=SUM(A1)", "第一课", "Week one (silent k)"]


def some_list(rng):
    entries = [
        Entry(
            word,
            rng.choice(MEANINGS),
            sentence=rng.choice([None, "It is here, I think."]),
            units=tuple(rng.sample(UNITS, rng.choice([0, 1, 1, 1, 2]))),
        )
        for word in rng.sample(WORDS, rng.randint(1, len(WORDS)))
    ]
    entries += [Entry("水", "water", units=("1",), reading="shuǐ"), Entry("山", "hill", units=("1",))]
    rng.shuffle(entries)
    return tuple(entries)


def saved_again(data, separator):
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    if separator is None:
        return xlsx([[cell or None for cell in row] for row in rows])
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("seed", range(40))
def test_export_then_upload_gives_the_same_entries_and_units(seed):
    rng = Random(seed)
    entries = some_list(rng)
    data = export_csv(entries)
    assert read(data).entries == entries
    assert read(saved_again(data, rng.choice([",", ";", "\t", None]))).entries == entries


@pytest.mark.parametrize("separator", [",", ";", "\t", None])
@pytest.mark.parametrize(
    "entries",
    [
        (Entry("Antarctica"), CAT, Entry("New Zealand"), TUNDRA, Entry("dog", "a pal"), Entry("NATO")),
        (CAT, Entry("Antarctica"), TUNDRA),
        tuple(Entry(f"el coche{letter}, el carro") for letter in "abcdefghijkl"),
        (Entry("listen", "silent"), Entry("below", "elbow")),
    ],
)
def test_a_spreadsheet_that_saves_an_export_again_changes_nothing(entries, separator):
    assert read(saved_again(export_csv(entries), separator)).entries == entries


IN_A_UNIT = Entry("cat", "a pet", units=("Unit 1",))
WITH_A_SENTENCE = Entry("cat", "a pet", sentence="The cat slept.", units=("1",))


@pytest.mark.parametrize(
    ("first", "line", "added", "warns"),
    [
        (CAT, "tundra,cold, treeless land", TUNDRA, False),
        (CAT, "tundra - cold, treeless land", Entry("tundra", "cold, treeless land"), True),
        (CAT, "el coche, el carro,car", Entry("el coche, el carro", "car"), True),
        (CAT, "Antarctica", Entry("Antarctica"), False),
        (IN_A_UNIT, "tundra,cold, treeless land", TUNDRA, True),
        (IN_A_UNIT, "tundra, cold, treeless land", TUNDRA, True),
        (IN_A_UNIT, "bog,wet, soft land,Unit 2", Entry("bog", "wet, soft land", units=("Unit 2",)), False),
        (IN_A_UNIT, "bog, wet land, unit 1", Entry("bog", "wet land", units=("Unit 1",)), False),
        (
            IN_A_UNIT,
            '"bog","wet land","Unit 1; Land"',
            Entry("bog", "wet land", units=("Unit 1", "Land")),
            False,
        ),
        (WITH_A_SENTENCE, "tundra,cold, treeless land", TUNDRA, True),
        (
            WITH_A_SENTENCE,
            "bog,wet, soft land,It is dark, and deep.,2",
            Entry("bog", "wet, soft land", sentence="It is dark, and deep.", units=("2",)),
            False,
        ),
    ],
)
def test_a_line_added_to_an_export_loses_nothing(first, line, added, warns):
    reading = read(export_csv([first]) + line.encode())
    assert (reading.entries, warned(reading)) == ((first, added), [3] * warns)


@pytest.mark.parametrize("separator", [",", ";", None])
def test_an_added_line_stays_whole_when_a_spreadsheet_then_saves_the_file(separator):
    edited = export_csv([CAT]) + b"tundra,cold, treeless land\r\n"
    tundra = read(saved_again(edited, separator)).entries[1]
    assert tundra.meaning.replace(";", ",") == TUNDRA.meaning


def test_an_export_from_before_units_reads_the_same():
    long = "very " * 90 + "long"
    text = '\ufeff"scramble","word","meaning","sentence"\r\n'
    text += f'"tab","bat","{long}","\'=A bat."\r\n"","Unit 1","",""\r\n'
    reading = read(text)
    assert (reading.entries, reading.warnings) == (
        (Entry("bat", long, "tab", "=A bat."), Entry("Unit 1")),
        (),
    )
