import logging
import os

import pytest
import simcord
from hypothesis import settings

from bot.app import create_bot
from bot.config import NAMES
from bot.lexicon import load_lexicon
from tests.school import School

pytest_plugins = ["tests.postgres"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test may see the developer's token, `.env` or database."""
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path / 'scramble.db'}")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database_url(backend, new_database, monkeypatch):
    if backend != "sqlite":
        monkeypatch.setenv("DATABASE_URL", new_database(backend))
    return os.environ["DATABASE_URL"]


@pytest.fixture
async def school(database_url, monkeypatch, caplog):
    """The real bot in simcord. An error that it logs fails the test, unless the test clears `caplog`."""
    monkeypatch.setenv("DATABASE_URL", database_url)
    monkeypatch.setenv("CHAT_GUESSES", "on")
    load_lexicon("en")
    env = simcord.Env(create_bot(), settle_timeout=60)
    await env.start()
    yield School(env)
    await env.shutdown()
    env.bot.services.database.close()
    env.raise_errors()
    records = (*caplog.get_records("setup"), *caplog.get_records("call"))
    assert not [record for record in records if record.levelno >= logging.ERROR]
