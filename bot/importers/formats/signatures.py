"""Tells from a file's first bytes, or the names of its parts, what it is, so that the error can name it."""

import re
from zipfile import ZipFile

from bot.importers.limits import bad_file

ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

COPY_THE_WORDS = "Copy the words into a text file or a spreadsheet, and send that."

_NOT_LISTS = {
    "a PDF": rb"(?:\xef\xbb\xbf)?\s*%PDF-",
    "an image": (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|\0...ftyp(?:hei|mif|avi)"
        rb"|(?:<\?xml[^>]*>\s*)?<svg"
    ),
    "a sound or video file": rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....(?:WAVE|AVI )|\0...ftyp",
    "a rich text (RTF) document": rb"\{\\rtf",
    "a compressed archive": rb"\x1f\x8b\x08|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|PK\x05\x06",
    "a database": rb"SQLite format 3\0",
    "a web page": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html[\s>]|table[\s>]|meta\s)",
    "an XML file": rb"(?:\xef\xbb\xbf)?\s*<\?xml\s",
}
_OTHER_ARCHIVES = {
    "ppt/presentation.xml": f"This is a PowerPoint file, which I cannot read. {COPY_THE_WORDS}",
    "Index/Document.iwa": "This is a Numbers or Pages file, which I cannot read. Export it as CSV or Excel.",
    "xl/workbook.bin": "This is a binary Excel workbook (.xlsb). Save it as .xlsx or CSV.",
}


def is_container(data: bytes) -> bool:
    """Whether this may be a workbook, document or package, which must be read in a worker process."""
    return data.startswith((ZIP, _COMPOUND_FILE))


def refuse_other_formats(data: bytes) -> None:
    """Refuse a file of a known kind that holds no list, and name that kind."""
    for name, signature in _NOT_LISTS.items():
        if re.match(signature, data[:1024], re.DOTALL):
            raise bad_file(f"This is {name}, which I cannot read. {COPY_THE_WORDS}")


def refuse_other_archives(archive: ZipFile) -> None:
    """Refuse a ZIP file that is not a workbook, and say what it is."""
    names = set(archive.namelist())
    for name, cause in _OTHER_ARCHIVES.items():
        if name in names:
            raise bad_file(cause)
    if "mimetype" in names:
        if b"spreadsheet" not in archive.read("mimetype"):
            raise bad_file(
                "This is a document and not a spreadsheet. Save it as Word (.docx) or as text, and send that."
            )
    elif not any(name.lower().endswith("workbook.xml") for name in names):
        raise bad_file("This is a ZIP archive. Unpack it, and send the word list that is inside.")
