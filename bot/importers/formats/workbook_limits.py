"""Measures a workbook in little memory before calamine opens it.

Calamine allocates the whole rectangle around a sheet's cells, and copies a shared or repeated text into each
cell, so a tiny file can ask for gigabytes.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

import olefile

from bot.errors import UserError
from bot.importers.formats.signatures import COPY_THE_WORDS, ZIP
from bot.importers.limits import MAX_CELLS, MAX_UNPACKED_BYTES, refusal

_MOST_PARTS = 5000
_OTHER_ARCHIVES = {
    "word/document.xml": f"This is a Word document, which I cannot read. {COPY_THE_WORDS}",
    "ppt/presentation.xml": f"This is a PowerPoint file, which I cannot read. {COPY_THE_WORDS}",
    "Index/Document.iwa": "This is a Numbers or Pages file, which I cannot read. Export it as CSV or Excel.",
    "collection.anki2": "This is an Anki package. In Anki, export “Notes in Plain Text” and send that.",
    "xl/workbook.bin": "This is a binary Excel workbook (.xlsb). Save it as .xlsx or CSV.",
}
_XLS_CELL_RECORDS = frozenset({0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E})
_XLS_SHEET_START, _XLS_DIMENSIONS, _XLS_NUMBER_RUN = 0x0809, 0x0200, 0x00BD
_XLS_PASSWORD = 0x002F
_LOCKED = "This workbook has a password. Save a copy without one, and send that."


def refuse_oversized(data: bytes) -> None:
    if not data.startswith(ZIP):
        _measure_xls(data)
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        _refuse_other_archives(archive)
        if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise _unpacks_too_big()
        meter = _XmlMeter()
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            # Excel's own drawings are not always well-formed, and calamine does not open them.
            if not part.filename.endswith((".vml", ".svg")):
                meter.measure(_unpack(archive, part))


def _refuse_other_archives(archive: zipfile.ZipFile) -> None:
    names = set(archive.namelist())
    for name, cause in _OTHER_ARCHIVES.items():
        if name in names:
            raise refusal(cause)
    if "mimetype" in names:
        with archive.open("mimetype") as part:
            if b"spreadsheet" not in part.read(100):
                raise refusal(
                    f"This is a document and not a spreadsheet, so I cannot read it. {COPY_THE_WORDS}"
                )
    elif not any(name.lower().endswith("workbook.xml") for name in names):
        raise refusal("This is a ZIP archive. Unpack it, and send the word list that is inside.")


def _unpack(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    # zipfile stops at the declared size and calamine does not, so look past it.
    declared = part.file_size
    part.file_size += 1
    with archive.open(part) as stream:
        while chunk := stream.read(1 << 16):
            declared -= len(chunk)
            if declared < 0:
                raise _unpacks_too_big()
            yield chunk


def _unpacks_too_big() -> UserError:
    limit = MAX_UNPACKED_BYTES >> 20
    return refusal(f"This workbook is too big when unpacked: the limit is {limit} MB. Save the list as CSV.")


class _Extent:
    """The cells that calamine would allocate over all the sheets, and the text that it would put in them."""

    def __init__(self) -> None:
        self._earlier_sheets = self._rows = self._columns = self._text = 0

    def next_sheet(self) -> None:
        self._earlier_sheets += self._rows * self._columns
        self._rows = self._columns = 0

    def reach(self, rows: int, columns: int) -> None:
        if rows > self._rows:
            self._rows = rows
        if columns > self._columns:
            self._columns = columns
        if self._earlier_sheets + self._rows * self._columns > MAX_CELLS:
            raise refusal(
                f"This workbook spans too many cells: the limit is {MAX_CELLS:,}. "
                "Copy the words to the top of a new workbook, and send that."
            )

    def add_text(self, length: int) -> None:
        self._text += length
        if self._text > MAX_UNPACKED_BYTES:
            raise _unpacks_too_big()


class _XmlMeter:
    """Follows the rows and cells of .xlsx and .ods parts. Empty cells with a style cost nothing."""

    def __init__(self) -> None:
        self._extent = _Extent()
        self._shared_lengths: list[int] = []
        self._row = self._column = 0
        self._row_repeats = self._copies = 1
        self._in_shared_texts = self._is_shared_cell = self._wants_index = False

    def measure(self, chunks: Iterator[bytes]) -> None:
        first = next(chunks, b"")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = self._refuse_entity
        self._in_shared_texts = False
        self._row, self._column, self._copies = 0, 0, 1
        is_xml = re.match(rb"(?:\xef\xbb\xbf)?\s*<|\xff\xfe<|\xfe\xff\0<", first) is not None
        if is_xml:
            parser.Parse(first)
        for chunk in chunks:
            if is_xml:
                parser.Parse(chunk)

    def _refuse_entity(self, *_declaration: object) -> None:
        raise _unpacks_too_big()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._wants_index = tag == "v" and self._is_shared_cell
        if tag == "c":
            self._place_xlsx_cell(attributes)
        elif tag in ("v", "is"):
            self._extent.reach(self._row, self._column)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._in_shared_texts = True
            self._shared_lengths.append(0)
            self._extent.add_text(50)
        elif tag == "sst":
            self._extent.add_text(24 * int(attributes.get("uniqueCount", 0)))
        elif tag in ("table-cell", "covered-table-cell"):
            self._place_ods_cell(attributes)
        elif tag == "table-row":
            self._row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row, self._column = self._row + self._row_repeats, 0
        elif name == "text:s":
            self._extent.add_text(abs(int(attributes.get("text:c", 1))) * self._copies)
        elif tag in ("sheetData", "table"):
            self._extent.next_sheet()
            self._row = 0

    def _place_xlsx_cell(self, attributes: dict[str, str]) -> None:
        self._is_shared_cell = attributes.get("t") == "s"
        if not (reference := attributes.get("r")):
            self._column += 1
            return
        letters = reference.rstrip("0123456789")
        self._row, self._column = int(reference[len(letters) :]), 0
        for letter in letters[:8].upper():
            self._column = self._column * 26 + ord(letter) - 64

    def _place_ods_cell(self, attributes: dict[str, str]) -> None:
        repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
        self._column += repeats
        self._copies = 1
        if any("value" in key or "formula" in key for key in attributes):
            self._copies = repeats * self._row_repeats
            self._extent.reach(self._row, self._column)
            self._extent.add_text(sum(map(len, attributes.values())) * self._copies)

    def _characters(self, text: str) -> None:
        if self._in_shared_texts:
            self._shared_lengths[-1] += len(text)
        elif self._wants_index and text.isdigit() and int(text) < len(self._shared_lengths):
            self._extent.add_text(self._shared_lengths[int(text)])
        elif self._copies > 1:
            self._extent.add_text(len(text) * self._copies)


def _measure_xls(data: bytes) -> None:
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):
            raise refusal(_LOCKED)
        name = next((name for name in ("Workbook", "Book") if container.exists(name)), None)
        if name is None:
            raise refusal(f"This is a Word or other Office document, which I cannot read. {COPY_THE_WORDS}")
        if container.get_size(name) > len(data):
            raise _unpacks_too_big()
        records = container.openstream(name).read()
    extent, position = _Extent(), 0
    while position + 4 <= len(records):
        kind, size = struct.unpack_from("<HH", records, position)
        position += 4
        if kind == _XLS_PASSWORD:
            raise refusal(_LOCKED)
        if kind == _XLS_SHEET_START:
            extent.next_sheet()
        elif kind == _XLS_DIMENSIONS and size >= 12:
            _, rows, _, columns = struct.unpack_from("<IIHH", records, position)
            extent.add_text(rows * columns)
        elif kind in _XLS_CELL_RECORDS and size >= 6:
            row, column = struct.unpack_from("<HH", records, position)
            extent.reach(row + 1, column + (size // 6 if kind == _XLS_NUMBER_RUN else 1))
        position += size
