"""Awkward word files, made from a seed. Most are within the importer's limits, and many lie right at them."""

import csv
import io
import json
from itertools import islice, permutations
from random import Random

from bot.importers import Choices
from tests.importers.files import xlsx

_ALPHABETS = (
    "abcdefghijklmnopqrstuvwxyz",
    "ab",
    "kkkkxxxa",
    "aeiounrstáéñüßœ",
    "абвгдеёжз\u0301",
    "的一是不了人我在水妈",
    "ねこかなカナー",
    "가나다라한글",
    "कखगािी्",
    "ابتثج\u064e\u0640",
    "ae\u0301\u0302\u0303\u0304\u0305\u0306",
    "IıİiŞşﬃǆ㍿ﷺ",
    "0123456789",
    "a😀👩\u200d🚀\u200b\u202e",
)
_JOINTS = (
    " ",
    " ",
    ", ",
    "; ",
    "/",
    "-",
    " or ",
    " (",
    ") ",
    "(a)",
    ", -a ",
    "'",
    " el ",
    " sb/sth ",
    "\n",
    "[",
    "*",
)
_SEPARATORS = (",", ",", ";", "\t", "|", ":", " - ", " = ", " ")
_COLUMNS = ("scramble", "word", "meaning", "sentence", "reading", "unit", "also")
_LENGTHS = {
    "word": (1, 2, 3, 5, 8, 20, 60, 120, 199, 400),
    "meaning": (0, 5, 20, 120, 500, 3000),
    "sentence": (0, 30, 500),
    "reading": (0, 4, 60, 400),
    "unit": (0, 3, 80, 2000),
    "also": (0, 10, 100, 2000),
}


def text(rng, length, alphabet, joints=_JOINTS, piece=5):
    made = ""
    while len(made) < length:
        made += "".join(rng.choices(alphabet, k=rng.randint(1, piece))) + rng.choice(joints)
    return made[:length]


def _rows(rng, size):
    """Each column keeps to one style, since a fault in one cell only adds up when every row has it."""
    alphabet = rng.choice(_ALPHABETS)
    styles = {
        name: (
            rng.choice(lengths),
            rng.choice((alphabet, alphabet, rng.choice(_ALPHABETS))),
            rng.choice((("",), (" ",), ("; ",), rng.sample(_JOINTS, 2), _JOINTS)),
            rng.choice((1, 3, 9)),
        )
        for name, lengths in _LENGTHS.items()
    }
    names = [name for name in _COLUMNS if name in ("word", "meaning") or rng.random() < 0.3]
    most = max(2, size // (1 + sum(styles[name][0] for name in names if name != "scramble")))
    letters = text(rng, rng.choice((2, 4, 6, 7, 8, 30)), alphabet, ("",))
    orderings = list(map("".join, islice(permutations(letters), most))) if rng.random() < 0.25 else []
    missing = rng.choice((0, 1, len(orderings) // 40))
    words = orderings[missing:] or [text(rng, *styles["word"]) for _ in range(most)]
    same_meaning = text(rng, *styles["meaning"]) if rng.random() < 0.2 else None

    gives_away = rng.random() < 0.25

    def cell(name, word):
        if name in ("meaning", "sentence") and gives_away:
            return f"{word} {text(rng, *styles[name])}"
        if name == "scramble":
            return "".join(rng.sample(word, len(word)))
        if name == "meaning" and same_meaning is not None:
            return same_meaning + rng.choice(("", f" {word[:9]}"))
        return word if name == "word" else text(rng, *styles[name])

    return [names, *([cell(name, word) for name in names] for word in words)]


def _damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 8)):
        at = rng.randrange(len(data) + 1)
        run = rng.choice(
            (rng.randbytes(3), b'"', b"\0", b" ", b"(", b"<b ", b"1.", b"a", b"\xcc\x81", data[at - 5 : at])
        )
        data[at : at + rng.randint(0, 9)] = run * rng.choice((1, 1, 50, 8000))
    return bytes(data)


def word_file(seed, sizes):
    """A file of about one of these sizes, and a teacher's corrections to how it is read."""
    rng = Random(seed)
    rows = _rows(rng, rng.choice(sizes))
    form = rng.choice(("export", "export", "export", "csv", "csv", "plain", "plain", "json", "xlsx"))
    if form == "xlsx":
        data = xlsx(rows[:300])
    elif form == "json":
        data = json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]).encode()
    elif form == "plain":
        separator, line_end = rng.choice(_SEPARATORS), rng.choice(("\n", "\n", "\r\n", "\n\n", " "))
        lines = (separator.join(row[: rng.choice((1, 2, 9))]) for row in rows[rng.randint(0, 1) :])
        data = line_end.join(lines).encode(rng.choice(("utf-8", "utf-8", "utf-16", "cp1252")), "replace")
    else:
        file = io.StringIO()
        csv.writer(file, quoting=csv.QUOTE_ALL if form == "export" else csv.QUOTE_MINIMAL).writerows(rows)
        data = file.getvalue().encode("utf-8-sig")
    corrections = (Choices(only_words=True), Choices(word_column=1), Choices(meanings_below=True))
    choices = rng.choice(corrections) if rng.random() < 0.1 else Choices()
    return _damaged(rng, data) if rng.random() < 0.2 else data, choices
