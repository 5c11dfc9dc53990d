import json
from pathlib import Path

import pytest

from bot.errors import UserError
from bot.importers import export_csv, read_word_list

SAMPLES = Path(__file__).parents[2].parent / "shared" / "samples"
if not SAMPLES.is_dir():
    pytest.skip("the shared samples are not beside this checkout", allow_module_level=True)
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_reads_as_expected(name):
    data, expected = (SAMPLES / name).read_bytes(), EXPECTED[name]
    if expected.get("refused"):
        with pytest.raises(UserError, match="A good file"):
            read_word_list(data)
        return
    reading = read_word_list(data)
    found = [[entry.word, entry.meaning] for entry in reading.entries]
    if "entries" in expected:
        assert (reading.kind, found) == (expected["kind"], expected["entries"])
        lines = [warning.line for warning in reading.warnings if not warning.message.startswith("Read as")]
        assert lines == expected.get("warned_lines", [])
    else:
        assert len(found) >= expected["at_least"]
        assert [entry for entry in expected["includes"] if entry not in found] == []
    assert read_word_list(export_csv(reading.entries)).entries == reading.entries
