"""Bytes to text: byte-order marks, UTF-16 without one, code pages, and files that mix them with UTF-8."""

import codecs
import re
from collections.abc import Mapping

from bot.importers.formats.code_pages import guess_code_page
from bot.importers.formats.signatures import COPY_THE_WORDS
from bot.importers.limits import MAX_LINES, refusal, refuse_count
from bot.importers.model import LineWarning, quoted

ENCODINGS: Mapping[str, str] = {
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
    "euc_jp": "Japanese (EUC)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "iso8859_2": "Central European (ISO)",
    "koi8_r": "Cyrillic (KOI8)",
    "cp866": "Cyrillic (DOS)",
}

_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_MISREAD_UTF8 = re.compile("[ÃÄÅÎÐÑ][\xa1-\xbf‚ƒ„…†‡ˆ‰‹Œ‘“•˜™›œžŸ]|â€|ï»¿")


def decode(data: bytes, chosen: str | None, warnings: list[LineWarning]) -> tuple[str, str]:
    """The text with plain line endings, and its key in ENCODINGS."""
    if chosen is not None and chosen not in ENCODINGS:
        raise refusal(f"I do not know the encoding {quoted(chosen)}. Choose one from the list.")
    if wide := _wide_codec(data) or ("utf-16-le" if chosen == "utf-16" else None):
        text, encoding = data.decode(wide, "replace"), "utf-16"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        _refuse_binary(text)
    else:
        data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a")
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        _refuse_binary(data[:65536].decode("latin-1"))
        text, encoding = _decode_lines(data, chosen, warnings)
    refuse_count(text.count("\n"), MAX_LINES, "lines")
    if (damage := text.find("\ufffd")) >= 0:
        message = "Some letters could not be read and show as \ufffd. Try another encoding, or save as UTF-8."
        warnings.append(LineWarning(text.count("\n", 0, damage) + 1, message))
    return text, encoding


def repair_misread_utf8(text: str, warnings: list[LineWarning]) -> str:
    """Undoes `Ã©` for `é`, which comes of opening UTF-8 as Windows-1252 and saving it again."""
    if not _MISREAD_UTF8.search(text):
        return text
    lines, first_repaired = text.split("\n"), None
    for index, line in enumerate(lines):
        if _MISREAD_UTF8.search(line):
            raw = b"".join(
                c.encode("latin-1" if c <= "\xff" else "cp1252", "ignore") or b"\xff" for c in line
            )
            if (repaired := _strict_utf8(raw)) is not None:
                lines[index], first_repaired = repaired, first_repaired or index + 1
    if first_repaired:
        warnings.append(LineWarning(first_repaired, "Garbled accents, such as Ã© for é, were repaired."))
    return "\n".join(lines)


def _wide_codec(data: bytes) -> str | None:
    for mark, codec in _WIDE_MARKS:
        if data.startswith(mark):
            return codec
    # Without a mark, UTF-16 shows in the zero half of its spaces, separators and line endings.
    head = data[:65536].rstrip(b"\0")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) * 50 > len(head) and max(even, odd) > max(1, 3 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _refuse_binary(text: str) -> None:
    head = text[:65536]
    if len(_BINARY.findall(head)) > 1 + len(head) // 50:
        raise refusal(f"This file is not text or a spreadsheet. {COPY_THE_WORDS}")


def _decode_lines(data: bytes, chosen: str | None, warnings: list[LineWarning]) -> tuple[str, str]:
    whole = _strict_utf8(data)
    if chosen == "utf-8" or (whole is not None and chosen is None):
        return whole or data.decode("utf-8", "replace"), "utf-8"
    if whole is not None and chosen is not None:
        return data.decode(chosen, "replace"), chosen
    refuse_count(data.count(b"\n"), MAX_LINES, "lines")
    lines = data.split(b"\n")
    accented = [index for index, line in enumerate(lines) if not line.isascii()]
    legacy = [index for index in accented if _strict_utf8(lines[index]) is None]
    if chosen is None and _is_damaged_utf8([lines[index] for index in legacy[:400]]):
        return data.decode("utf-8", "replace"), "utf-8"
    known = "".join(_strict_utf8(lines[index]) or "" for index in accented[:400])
    codec, sure = (chosen, True) if chosen else guess_code_page([lines[index] for index in legacy], known)
    if not sure:
        sample = quoted(lines[legacy[0]].decode(codec, "replace"))
        message = f"Read as {ENCODINGS[codec]}: {sample}. If the letters look wrong, choose another encoding."
        warnings.append(LineWarning(legacy[0] + 1, message))
    # A few lines of a code page are valid UTF-8 by chance, above all in Chinese and Korean.
    by_chance = "\u0080-\u07ff" if codec in ("gb18030", "cp949", "cp950", "euc_jp", "cp874") else None
    decoded = []
    for line in lines:
        as_utf8 = _strict_utf8(line)
        if as_utf8 is None or (by_chance and re.search(f"[{by_chance}]", as_utf8)):
            as_utf8 = line.decode(codec, "replace")
        decoded.append(as_utf8)
    return "\n".join(decoded), codec


def _is_damaged_utf8(lines: list[bytes]) -> bool:
    text = b"".join(lines)[:65536].decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return sum(not character.isascii() for character in text) - broken > 3 * broken


def _strict_utf8(data: bytes) -> str | None:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return None
