import csv
import io

import pytest

from bot.engine.lists.entries import MOST_ADDED_ANSWERS, Entry
from bot.importers import export_csv, read_word_list

LISTS = [
    (
        Entry("el coche", "car", units=("Unit 1",), also=("auto", "el carro, la nave")),
        Entry("rojo", "red", units=("Unit 2",)),
    ),
    (Entry("colour", also=("color",)), Entry("grey", also=("=gray",)), Entry("window")),
    (
        Entry("sofa", "a long seat", sentence="Sit on the sofa.", also=("couch",)),
        Entry("tundra", "cold, flat land"),
    ),
    (Entry("zombie", scramble="meizob", also=("zombi",)), Entry("witch", scramble="chtiw")),
]


@pytest.mark.parametrize("entries", LISTS)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_added_answers_survive_an_export_also_when_a_spreadsheet_saves_it(entries, separator):
    exported = export_csv(entries)
    assert read_word_list(exported).entries == entries
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))
    assert read_word_list(saved.getvalue().encode()).entries == entries


def test_too_many_added_answers_get_a_warning():
    reading = read_word_list(export_csv([Entry("sofa", also=tuple(f"seat{n}" for n in range(30)))]))
    assert len(reading.entries[0].also) == MOST_ADDED_ANSWERS
    assert [warning.line for warning in reading.warnings] == [2]


def test_also_can_be_a_lists_first_word():
    assert read_word_list(b"also,so\naber,but\n").entries[0] == Entry("also", "so")
