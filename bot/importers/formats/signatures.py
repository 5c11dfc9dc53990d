"""Tells from a file's first bytes what it is, so that a refusal can name it."""

import re

from bot.importers.limits import refusal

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


def is_workbook(data: bytes) -> bool:
    """Whether these bytes would go to the workbook reader, which is best run in a process of its own."""
    return data.startswith((ZIP, _COMPOUND_FILE))


def refuse_other_formats(data: bytes) -> None:
    for name, signature in _NOT_LISTS.items():
        if re.match(signature, data[:1024], re.DOTALL):
            raise refusal(f"This is {name}, which I cannot read. {COPY_THE_WORDS}")
