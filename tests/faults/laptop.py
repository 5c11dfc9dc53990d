"""Runs the bot on a wall clock that is ahead by the seconds in the file `clock`, which a test may rewrite."""

import runpy
from datetime import UTC, datetime, timedelta
from pathlib import Path

import discord


def _utcnow():
    try:
        ahead = float(Path("clock").read_text())
    except FileNotFoundError:
        ahead = 0
    return datetime.now(UTC) + timedelta(seconds=ahead)


if __name__ == "__main__":
    discord.utils.utcnow = _utcnow
    runpy.run_module("bot", run_name="__main__")
