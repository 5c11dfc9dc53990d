import itertools
import logging
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from bot.errors import UserError
from bot.storage import copying, migrations, schema
from bot.storage.copying import upgrade
from bot.storage.schema import revision_of, revisions
from tests.releases.loading import load

RELEASED = Path(__file__).parents[1] / "releases" / "0001.db"
FIRST, LATEST = Path("scramble.db.upgrade-copy"), Path("scramble.db.upgrade-copy-2")
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def copies():
    return sorted(Path().glob("*upgrade*"))


def zone_in(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT time_zone, version_num FROM guilds, alembic_version").fetchone()


@pytest.fixture
def older(empty):
    shutil.copy(RELEASED, "scramble.db")
    return empty


async def cut_off(database, monkeypatch, zone):
    """Change something, which then is only in the write-ahead log, and fail to upgrade."""
    await database.write(lambda each: each.exec_driver_sql("UPDATE guilds SET time_zone = ?", (zone,)))
    run_migrations = schema.run_migrations

    def fail(connection):
        run_migrations(connection)
        raise InterruptedError

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(schema, "run_migrations", fail)
        await database.write(upgrade)


async def test_an_upgrade_says_how_far_it_is_and_leaves_no_copy(empty, database_url, caplog, monkeypatch):
    load(RELEASED, database_url)
    monkeypatch.setattr(migrations, "time", type("Slow", (), {"monotonic": itertools.count(step=2).__next__}))
    with caplog.at_level(logging.INFO, "bot"):
        await empty.write(upgrade)
        assert f"from format 0001 to {revisions()[-1]}" in caplog.text
        assert f"step 3 of {int(revisions()[-1]) - 1}" in caplog.text
        assert "marking a server's games, 1 of " in caplog.text
        caplog.clear()
        await empty.write(upgrade)
        assert caplog.messages == []
    assert (await empty.read(revision_of), copies()) == (revisions()[-1], [])


@on_sqlite
@pytest.mark.slow
async def test_the_first_copy_outlasts_further_failures_and_goes_with_success(older, monkeypatch):
    await cut_off(older, monkeypatch, "Asia/Tokyo")
    assert copies() == [FIRST]
    assert os.name != "posix" or stat.S_IMODE(FIRST.stat().st_mode) == 0o600
    for zone in ("Europe/Rome", "Europe/Oslo"):
        await cut_off(older, monkeypatch, zone)
    assert copies() == [FIRST, LATEST]
    assert [zone_in(FIRST), zone_in(LATEST)] == [("Asia/Tokyo", "0001"), ("Europe/Oslo", "0001")]
    await older.write(upgrade)
    assert (zone_in("scramble.db"), copies()) == (("Europe/Oslo", revisions()[-1]), [])


@on_sqlite
async def test_a_copy_stays_when_the_database_has_been_lost(empty, caplog):
    shutil.copy(RELEASED, FIRST)
    for _ in range(2):
        await empty.write(upgrade)
    assert FIRST.read_bytes() == RELEASED.read_bytes()
    assert f"{FIRST.resolve()} is a copy from an upgrade that was cut off" in caplog.text


@on_sqlite
async def test_without_room_for_a_copy_nothing_is_upgraded(older, monkeypatch):
    connect = sqlite3.connect

    def onto_a_full_disk(path, **options):
        connection = connect(path, **options)
        if "upgrade-copy" in str(path):
            connection.execute("PRAGMA max_page_count = 2")
        return connection

    monkeypatch.setattr(copying.sqlite3, "connect", onto_a_full_disk)
    with pytest.raises(UserError, match=r"not upgraded.*disk is full.*\n.*room for twice"):
        await older.write(upgrade)
    assert (await older.read(revision_of), copies()) == ("0001", [])
