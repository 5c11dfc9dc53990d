"""`start.py` with the real pip, which installs nothing here and has no index."""

import os
import sys
from pathlib import Path

import pytest

import start

pytestmark = pytest.mark.slow

_PROJECT = """
[build-system]
requires = []
build-backend = "hatchling.build"
[project]
name = "tiny"
version = "1"
optional-dependencies.demo = ["absent"]
[tool.hatch.build]
dev-mode-dirs = ["."]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text(_PROJECT)
    for name in ("constraints.txt", "tiny.py"):
        (tmp_path / name).touch()
    for name, value in {"_ROOT": tmp_path, "_VENV": tmp_path, "_PYTHON": Path(sys.executable)}.items():
        monkeypatch.setattr(start, name, value)
    for name in [each for each in os.environ if each.startswith("PIP_") or each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # For pip, 0 turns a "no" option on.
    settings = {"CONFIG_FILE": os.devnull, "DRY_RUN": "1", "NO_BUILD_ISOLATION": "0", "NO_INDEX": "1"}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", value)


def test_a_failed_install_is_explained_and_tried_again(project, tmp_path, capfd):
    start._install()
    for _ in range(2):
        with pytest.raises(SystemExit, match="Check your connection"):
            start._install("demo")
        assert "No matching distribution found for absent" in capfd.readouterr().err
    assert [stamp.name for stamp in tmp_path.glob("installed-*")] == ["installed-bot"]
