import io
import zipfile

import docx
import pytest

from bot.errors import UserError
from bot.importers import is_container
from tests.importers.files import saved, zipped
from tests.importers.reading import brief, by_unit, read, warned

PETS = "cat=a small pet | dog=a loyal pet"
PET_ROWS = [["Word", "Meaning"], ["cat", "a small pet"], ["dog", "a loyal pet"]]


def document(*blocks):
    """A list is a table, a tuple is bold text and the rest of its paragraph, and `# ` starts a heading."""
    made = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = made.add_table(len(block), len(block[0]))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif isinstance(block, tuple):
            paragraph = made.add_paragraph()
            paragraph.add_run(block[0]).bold = True
            paragraph.add_run(block[1])
        elif block.startswith("# "):
            made.add_heading(block[2:])
        else:
            made.add_paragraph(block)
    return made


@pytest.mark.parametrize(
    ("blocks", "lines"),
    [
        (["# Pets", PET_ROWS], []),
        (["Learn these words for Friday.", PET_ROWS, ""], [1]),
        ([[["Name:", ""], ["Date:", ""]], PET_ROWS[1:]], [1]),
        (["# Pets", "cat – a small pet", "dog – a loyal pet"], []),
        (["cat\ta small pet\ndog\ta loyal pet"], []),
        ([("cat", " a small pet"), ("dog ", "a loyal pet")], []),
        ([("cat:", " a small pet"), ("dog", ": a loyal pet")], []),
        ([[["cat - a small pet\ndog - a loyal pet", ""]]], []),
    ],
)
def test_tables_and_paragraphs(blocks, lines):
    data = saved(document(*blocks))
    reading = read(data)
    assert is_container(data)
    assert (brief(reading), by_unit(reading), warned(reading)) == (PETS, "-: cat dog", lines)


@pytest.mark.parametrize(
    "blocks",
    [
        ["# Pets", PET_ROWS, "", "# Food", [["egg", "oval"], ["rice", "a grain"]]],
        ["Pets", PET_ROWS, "Food", [["Meaning", "Word"], ["oval", "egg"], ["a grain", "rice"]]],
        ["# Pets", "cat", "dog", "# Food", "egg", "rice"],
        ["# Pets", PET_ROWS, "# Food", "egg - oval", "rice - a grain"],
    ],
)
def test_headings_are_units(blocks):
    reading = read(saved(document(*blocks)))
    assert (by_unit(reading), warned(reading)) == ("Pets: cat dog | Food: egg rice", [])


def test_merged_cells_name_units():
    made = document([["Unit", "Word"], ["1", "cat"], ["", "dog"], ["2", "egg"], ["", "rice"]])
    table = made.tables[0]
    table.cell(1, 0).merge(table.cell(2, 0))
    assert by_unit(read(saved(made))) == "1: cat dog | 2: egg rice"


def with_body(xml, block="BODY"):
    with zipfile.ZipFile(io.BytesIO(saved(document(block)))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:r><w:t>BODY</w:t></w:r>", xml)
    return zipped(parts)


def test_tracked_changes_are_read_as_if_accepted():
    changed = b"<w:del><w:r><w:delText>dog</w:delText></w:r></w:del><w:ins><w:r><w:t>cat</w:t></w:r></w:ins>"
    assert brief(read(with_body(changed))) == "cat"


def test_a_document_with_no_text_says_so():
    with pytest.raises(UserError, match="no text in it"):
        read(saved(document("")))


def test_a_document_with_too_many_runs_is_refused_before_it_is_parsed():
    with pytest.raises(UserError, match="the limit is 1,000,000"):
        read(with_body(b"<w:r>" * 1_000_000))


def test_a_document_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr("bot.importers.limits.MAX_UNPACKED_BYTES", 2 << 20)
    with pytest.raises(UserError, match="too big when unpacked: the limit is 2 MB"):
        read(with_body(b" " * (2 << 20)))


def test_a_phonetic_guide_keeps_its_kanji_and_gives_the_reading():
    ruby = (
        "<w:r><w:ruby><w:rt><w:r><w:t>の</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>飲</w:t></w:r></w:rubyBase>"
    )
    guided = f"{ruby}</w:ruby></w:r><w:r><w:t>む</w:t></w:r>".encode()
    (entry,) = read(with_body(guided, [["Word", "Meaning"], ["BODY", "to drink"]])).entries
    assert (entry.word, entry.reading) == ("飲む", "のむ")
    assert brief(read(with_body(guided))) == "飲む"


def test_a_text_box_is_named_as_unread():
    box = b"<w:r><w:pict><w:txbxContent><w:p><w:r><w:t>dog</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>"
    assert read(with_body(b"<w:r><w:t>cat</w:t></w:r>" + box)).unread == ("text boxes",)
    with pytest.raises(UserError, match="outside its text boxes"):
        read(with_body(box))
