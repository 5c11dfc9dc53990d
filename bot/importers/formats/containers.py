"""Files that hold other files: workbooks, Word documents and Anki packages. Read them in a worker process."""

import io
import re
from zipfile import ZipFile

from bot.errors import UserError
from bot.importers.formats.signatures import COPY_THE_WORDS, ZIP, refuse_other_archives
from bot.importers.limits import MAX_CELLS, bad_file, oversized_container, refuse_unpacked_size
from bot.importers.model import Choices, Table

# Old Word and PowerPoint files, and any Office file with a password, start as .xls does.
_OLD_OFFICE_FILE = f"This Office file has a password, is damaged, or is an old .doc or .ppt. {COPY_THE_WORDS}"
_DAMAGED_ARCHIVE = "This file is damaged, or was not downloaded whole. Save it again, and send that."
# For an .ods file, calamine reports its own cell limit as an unknown format.
_DAMAGED_WORKBOOK = (
    f"This workbook is damaged, has a password, or is too big: the limit is {MAX_CELLS:,} cells. "
    "Copy the words to a new workbook, and send that."
)
_DAMAGED_DOCUMENT = f"This Word document is damaged, or too complex to open. {COPY_THE_WORDS}"
_DAMAGED_PACKAGE = "This Anki package is damaged. Export it again, or export “Notes in Plain Text”."
_MAY_HOLD_DRAWINGS = re.compile(r"word/document|xl/drawings/drawing")
_DRAWINGS = {"text boxes": rb"<w:txbxContent|<xdr:txBody", "pictures": rb"<a:blip |<v:imagedata "}


def read_container(data: bytes, choices: Choices) -> tuple[list[Table], set[str]]:
    """Read a workbook, a Word document or an Anki package into tables, and name what else it holds.

    Each library is imported only for a file that needs it.
    """
    cause, unread = _OLD_OFFICE_FILE, set()
    try:
        if data.startswith(ZIP):
            cause = _DAMAGED_ARCHIVE
            with ZipFile(io.BytesIO(data)) as archive:
                # zipfile never reads past the sizes that are added up here.
                refuse_unpacked_size(sum(part.file_size for part in archive.infolist()))
                names = archive.namelist()
                drawn = b"".join(map(archive.read, filter(_MAY_HOLD_DRAWINGS.match, names)))
                unread = {name for name, mark in _DRAWINGS.items() if re.search(mark, drawn)}
                if any(name.startswith("word/document") for name in names):
                    from bot.importers.formats.word_document import read_document

                    cause = _DAMAGED_DOCUMENT
                    return read_document(data, archive, choices), unread
                if any(name.startswith("collection.anki2") for name in names):
                    from bot.importers.formats.anki_package import read_package

                    cause = _DAMAGED_PACKAGE
                    return read_package(archive), unread
                cause = _DAMAGED_WORKBOOK
                refuse_other_archives(archive)
        from bot.importers.formats.workbook import read_workbook

        return read_workbook(data, choices, unread), unread
    except (UserError, MemoryError, KeyboardInterrupt, SystemExit, ImportError):
        raise
    # A damaged file fails in many ways, and a panic in calamine is not even an Exception.
    except BaseException as error:
        raise (oversized_container() if "Cell limit" in str(error) else bad_file(cause)) from error
