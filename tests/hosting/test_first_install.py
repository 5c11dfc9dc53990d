"""`start.py` with the real pip, which installs nothing here and has no index but a closed port."""

import os
import socket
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
optional-dependencies.demo = ["only-source"]
[tool.hatch.build]
dev-mode-dirs = ["."]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text(_PROJECT)
    for name in ("constraints.txt", "tiny.py", "only_source-1.0.tar.gz"):
        (tmp_path / name).touch()
    for name, value in {"_ROOT": tmp_path, "_VENV": tmp_path, "_PYTHON": Path(sys.executable)}.items():
        monkeypatch.setattr(start, name, value)
    for name in [each for each in os.environ if each.startswith("PIP_") or each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # For pip, 0 turns a "no" option on.
    settings = {"CONFIG_FILE": os.devnull, "DRY_RUN": "1", "NO_BUILD_ISOLATION": "0", "RETRIES": "1"}
    for name, value in {**settings, "FIND_LINKS": str(tmp_path)}.items():
        monkeypatch.setenv(f"PIP_{name}", value)


def test_a_package_with_no_wheel_is_told_from_a_lost_connection(project, monkeypatch, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(SystemExit, match="Check your connection"):
            start._install("demo")
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        with pytest.raises(SystemExit, match=r"(?s)for Python 3\.\d+.*start\.py setup.*start\.py play"):
            start._install("demo")
    assert not list(tmp_path.glob("installed-*"))
