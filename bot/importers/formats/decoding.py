"""Bytes to text. chardet guesses the encoding, and the teacher can choose another."""

import re
from collections.abc import Mapping

from bot.importers.cells import quoted
from bot.importers.formats.containers import COPY_THE_WORDS
from bot.importers.limits import MAX_BYTES, MAX_LINES, bad_file, refuse_count
from bot.importers.model import Cause, LineWarning

# A Discord menu holds 25 options, and one is kept for a guess that is not listed here.
_USUAL_ENCODINGS: Mapping[str, str] = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "cp874": "Thai (Windows)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jis_2004": "Japanese (EUC)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "iso8859_2": "Central European (ISO)",
    "koi8-r": "Cyrillic (KOI8)",
    "cp866": "Cyrillic (DOS)",
}

_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_IN_UTF8_TEXT = re.compile("[\x00-\x08\x0e-\x1b]")
# Text has at most a stray control character; binary data has more than this fraction of them.
_BINARY_FRACTION = 0.02
_BINARY_SAMPLE = 65536


def encoding_options(current: str) -> dict[str, str]:
    """The encodings to offer, each with its name: the usual ones, and the one that was used."""
    return {**_USUAL_ENCODINGS, current: _USUAL_ENCODINGS.get(current, current.upper())}


def decode(data: bytes, chosen: str | None, warnings: list[LineWarning]) -> tuple[str, str]:
    """The text with plain line endings, and the encoding that it was read in."""
    guess = "utf-8" if _is_utf8_text(data) else _guess_encoding(data)
    encoding, names = chosen or guess, encoding_options(guess)
    if encoding not in names:
        raise bad_file(f"I do not know the encoding {quoted(encoding)}. Choose one from the list.")
    text = data.decode(encoding, "replace").removeprefix("\ufeff").rstrip("\0\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    sample = text[:_BINARY_SAMPLE]
    if len(_CONTROL_CHARACTER.findall(sample)) > 1 + len(sample) * _BINARY_FRACTION:
        raise bad_file(f"This file is not text or a spreadsheet. {COPY_THE_WORDS}")
    refuse_count(text.count("\n"), MAX_LINES, "lines")
    if "\ufffd" in text or not (chosen or encoding.startswith("utf")):
        warnings.append(_encoding_warning(text, names[encoding]))
    return text, encoding


def _is_utf8_text(data: bytes) -> bool:
    """UTF-16 and ISO 2022 can be valid UTF-8 too, but then they have control characters."""
    try:
        return not _NOT_IN_UTF8_TEXT.search(data.decode())
    except UnicodeDecodeError:
        return False


def _guess_encoding(data: bytes) -> str:
    # Its models take 26 MB for as long as the process runs, and most files do not need them.
    import chardet

    guess = chardet.detect(
        data,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=MAX_BYTES,
        compat_names=False,
    )["encoding"]
    # Plain ASCII is reported as its superset cp1252, and text that starts like "BMI," as no encoding.
    if guess is None or guess == "utf-8-sig" or (guess == "cp1252" and data.isascii()):
        return "utf-8"
    return guess


def _encoding_warning(text: str, name: str) -> LineWarning:
    """Quotes the first line that a wrong encoding would spoil."""
    letter = re.search("\ufffd", text) or re.search(r"[^\x00-\x7f]", text)
    index = text.count("\n", 0, letter.start() if letter else 0)
    line = quoted(text.split("\n", index + 1)[index])
    advice = "If the letters look wrong, choose another encoding or save the file as UTF-8."
    return LineWarning(index + 1, f"Read as {name}: {line}. {advice}", Cause.ENCODING)
