"""The options on which .ci/run relies to leave no test out."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

_EXAMPLES = """
import pytest

def test_quick(): pass

@pytest.mark.slow
def test_long(): pass

def test_tool(): pytest.skip("no pdftotext")

def test_sample(): pytest.skip("the shared samples are absent")
"""


def test_slow_tests_are_left_out_unless_asked_for_and_skips_can_fail(tmp_path):
    project = tmp_path / "project"
    (project / "tests").mkdir(parents=True)
    for plugin in ("quick.py", "skips.py"):
        shutil.copy(Path(__file__).with_name(plugin), project / "tests")
    (project / "tests" / "test_examples.py").write_text(_EXAMPLES)
    (project / "tests" / "test_module.py").write_text("import pytest; pytest.importorskip('absent')")
    (project / "pytest.ini").write_text(
        "[pytest]\nmarkers = slow\npythonpath = tests\n"
        "addopts = --disable-plugin-autoload -p quick -p skips -q --continue-on-collection-errors"
    )

    def summary(*arguments):
        command = [sys.executable, "-m", "pytest", "-W", "ignore", *arguments]
        output = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False).stdout
        return output.splitlines()[-1].partition(" in ")[0]

    assert summary() == "1 passed, 3 skipped, 1 deselected"
    assert summary("--slow", "--no-skips") == "1 failed, 2 passed, 1 skipped, 1 error"
    (tmp_path / "shared").mkdir()
    assert summary("tests/test_examples.py", "--no-skips") == "2 failed, 2 passed"
