import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from dotenv import dotenv_values

from bot.config import NAMES, parse_settings
from bot.hosting.faults import Misconfigured

ROOT = Path(__file__).parents[2]
UNIT = (ROOT / "deploy" / "scramble-bot.service").read_text()


def test_the_example_and_the_manual_have_every_setting():
    example = dotenv_values(ROOT / ".env.example")
    assert set(example) == set(NAMES)
    assert parse_settings({name: value for name, value in example.items() if value}) == parse_settings({})
    manual = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    assert [name for name in NAMES if f"`{name}`" not in manual] == []


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    # The check wants the program to exist.
    unit = tmp_path / "scramble-bot.service"
    unit.write_text(UNIT.replace("/opt/scramble-bot/bin/scramble-bot", sys.executable))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "scramble-bot" not in result.stdout + result.stderr


def test_the_unit_cannot_restart_for_ever():
    settings = dict(re.findall(r"^(\w+)=(.*)$", UNIT, re.MULTILINE))
    assert settings["RestartPreventExitStatus"] == str(Misconfigured.exit_code)
    starts, window = (
        int(settings["StartLimitBurst"]),
        int(settings["StartLimitIntervalSec"].removesuffix("h")),
    )
    assert starts * int(settings["RestartSec"]) < window * 3600
    assert starts * 24 / window < 1000


def test_the_image_is_given_what_it_installs_and_no_secret():
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    given = {rule[1:] for rule in rules if rule.startswith("!")}
    assert "*" in rules
    assert [name for name in given if not (ROOT / name).exists()] == []
    assert re.search(r"--constraint (\S+)", (ROOT / "Dockerfile").read_text())[1] in given
