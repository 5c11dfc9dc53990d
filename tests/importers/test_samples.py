"""Every sample that has an `expected.json`, as `scramble-bot check --json` reports it."""

import json
from pathlib import Path

import pytest

from bot.errors import UserError
from bot.importers import export_csv, read_word_list
from bot.terminal.check import report

SHARED = Path(__file__).parents[2].parent / "shared"
if not SHARED.is_dir():
    pytest.skip("the shared samples are not beside this checkout", allow_module_level=True)
EXPECTED = {
    (index.parent / name).relative_to(SHARED).as_posix(): expected
    for folder in ("samples", "hard-lists")
    for index in sorted((SHARED / folder).rglob("expected.json"))
    for name, expected in json.loads(index.read_text(encoding="utf-8")).items()
}


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_reads_as_expected(name, capsys):
    data, expected = (SHARED / name).read_bytes(), EXPECTED[name]
    if expected.get("refused"):
        with pytest.raises(UserError, match="A good file"):
            read_word_list(data)
        return
    reading = read_word_list(data)
    report(reading, as_json=True)
    checked = json.loads(capsys.readouterr().out)
    entries = checked["entries"]
    pairs, words = (
        [[entry["word"], entry["meaning"]] for entry in entries],
        [entry["word"] for entry in entries],
    )
    warnings = [warning for warning in checked["warnings"] if warning["cause"] != "encoding"]
    found = {
        "kind": checked["kind"],
        "entries": pairs,
        "plays": [[entry["answers"][0], entry["meaning"]] for entry in entries],
        "includes": [pair for pair in expected.get("includes", ()) if pair in pairs],
        "at_least": min(len(entries), expected.get("at_least", 0)),
        "keeps": [word for word in expected.get("keeps", ()) if word in words],
        "units": len({entry["unit"] for entry in entries} - {None}),
        "warned_lines": [warning["line"] for warning in warnings],
        "asks": bool(checked["questions"]),
    }
    # A file that may be asked about must still have the right best guess, and no other file is asked about.
    expected = {"asks": found["asks"] and "or_asks" in expected} | expected
    expected.pop("or_asks", None)
    if "entries" in expected:
        expected = {"warned_lines": []} | expected
    assert {key: found[key] for key in expected} == expected
    assert read_word_list(export_csv(reading.entries)).entries == reading.entries
