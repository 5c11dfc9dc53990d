"""The packages here have only the tables and columns that the importer reads."""

import json
import sqlite3
from contextlib import closing
from random import Random

import pytest
import zstandard

from bot.errors import UserError
from tests.importers.files import zipped
from tests.importers.reading import brief, by_unit, read

FORMS = ["collection.anki2", "collection.anki21", "collection.anki21b"]
BASIC, CLOZE, JAPANESE = 1, 2, 3
NOTE_TYPES = {
    BASIC: ["Front", "Back"],
    CLOZE: ["Text", "Back Extra"],
    JAPANESE: ["Meaning", "Expression", "Reading"],
}
DECKS = {1: "Default", 2: "English::Pets", 3: "English::Food"}


def collection(notes, new):
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_collation("unicase", lambda a, b: (a > b) - (a < b))
        database.executescript(
            "CREATE TABLE col (ver, decks, models); CREATE TABLE notes (id, mid, flds);"
            "CREATE TABLE cards (nid, did, odid);"
        )
        for number, (note_type, decks, *fields) in enumerate(notes):
            database.execute("INSERT INTO notes VALUES (?, ?, ?)", (number, note_type, "\x1f".join(fields)))
            database.executemany("INSERT INTO cards VALUES (?, ?, 0)", [(number, deck) for deck in decks])
        if new:
            database.executescript(
                "INSERT INTO col VALUES (18, '', ''); CREATE TABLE decks (id, name COLLATE unicase);"
                "CREATE TABLE notetypes (id, name COLLATE unicase); CREATE TABLE fields (ntid, ord, name);"
            )
            for number, name in DECKS.items():
                database.execute("INSERT INTO decks VALUES (?, ?)", (number, name.replace("::", "\x1f")))
            for number, names in NOTE_TYPES.items():
                database.execute("INSERT INTO notetypes VALUES (?, ?)", (number, f"Type {number}"))
                database.executemany(
                    "INSERT INTO fields VALUES (?, ?, ?)", [(number, *f) for f in enumerate(names)]
                )
        else:
            decks = {number: {"name": name} for number, name in DECKS.items()}
            models = {
                n: {"name": f"Type {n}", "flds": [{"name": f} for f in names]}
                for n, names in NOTE_TYPES.items()
            }
            database.execute("INSERT INTO col VALUES (11, ?, ?)", (json.dumps(decks), json.dumps(models)))
        database.commit()
        return database.serialize()


def package(form, notes):
    new = form.endswith("b")
    data = collection(notes, new)
    notice = collection([(BASIC, [1], "Please update Anki", "")], new=False)
    return zipped(
        {"collection.anki2": notice, "media": "{}"} | {form: zstandard.compress(data) if new else data}
    )


@pytest.mark.parametrize("form", FORMS)
def test_notes_are_entries_and_decks_are_units(form):
    notes = [
        (BASIC, [2, 2], "<b>cat</b>[sound:cat.mp3]", "a&nbsp;pet"),
        (BASIC, [2, 3], "hen", "a bird"),
        (CLOZE, [3], "Boil the {{c1::rice}}.", "a grain"),
        (JAPANESE, [3], "water", "水", "みず"),
    ]
    reading = read(package(form, notes))
    assert brief(reading) == "cat=a pet | hen=a bird | rice=a grain | 水=water"
    assert by_unit(reading) == "Pets: cat hen | Food: hen rice 水"
    assert (reading.entries[2].sentence, reading.entries[3].reading, reading.warnings) == (
        "Boil the rice.",
        "みず",
        (),
    )


def test_one_deck_is_no_unit():
    assert by_unit(read(package(FORMS[2], [(BASIC, [2], "cat", "a pet")]))) == "-: cat"


def test_a_compressed_collection_is_limited_by_its_unpacked_size():
    with pytest.raises(UserError, match="too big when unpacked: the limit is 100 MB"):
        read(zipped({FORMS[2]: zstandard.compress(bytes(101 << 20))}))


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_package_is_refused_as_one(form):
    with pytest.raises(UserError, match="Anki package is damaged"):
        read(zipped({form: b"SQLite format 3\0" + bytes(500)}))


def test_a_deck_that_is_mostly_sound_gives_its_notes():
    notes = collection([(BASIC, [2], "cat[sound:0.mp3]", "a pet")], new=False)
    reading = read(zipped({"collection.anki2": notes, "0": Random(1).randbytes(12 << 20)}))
    assert (brief(reading), reading.unread) == ("cat=a pet", ("sound",))
    with pytest.raises(UserError, match="20 MB"):
        read(b"PK\x03\x04" + bytes(20 << 20))
