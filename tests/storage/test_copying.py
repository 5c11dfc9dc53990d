import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Column, Integer, MetaData, Table, event, text
from sqlalchemy.engine import Engine

from bot.errors import UserError
from bot.hosting.backup import backup, restore
from bot.storage import copying, games, schema, tables
from bot.storage.database import connect_as_is, open_engine, parse_url
from bot.storage.locks import lock_for
from bot.storage.schema import revision_of
from bot.storage.tables import metadata
from tests.postgres import BACKENDS, on_postgres
from tests.storage.rows import contents, fill

RELEASED = Path(__file__).parents[1] / "releases" / "0001.db"
FILE = Path("odd ?#% name é.db" if os.name == "posix" else "odd #% name é.db")


@pytest.fixture(autouse=True)
def _keep_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
async def saved(database):
    """What the database holds, and `FILE` too."""
    await database.write(fill)
    backup(FILE)
    return await database.read(contents)


def _tamper(statement):
    with closing(sqlite3.connect(FILE)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize("destination", BACKENDS)
async def test_every_table_moves_whole(saved, new_database, destination, monkeypatch):
    before = FILE.read_bytes()
    monkeypatch.setenv("DATABASE_URL", url := new_database(destination))
    restore(FILE)
    with connect_as_is(parse_url(url)) as connection:
        assert contents(connection) == saved
    assert FILE.read_bytes() == before
    assert list(Path().glob("odd*")) == [FILE]
    assert os.name != "posix" or stat.S_IMODE(FILE.stat().st_mode) == 0o600


async def test_a_backup_by_the_last_release_restores(database):
    restore(Path(shutil.copy(RELEASED, "released.db")), replace=False)
    restored = await database.read(contents)
    with closing(sqlite3.connect("released.db")) as old:
        assert {row["id"] for row in restored["decks"]} == {
            id_ for (id_,) in old.execute("SELECT id FROM decks")
        }
        assert len(restored["games"]) == old.execute("SELECT count(*) FROM games").fetchone()[0] > 0
    assert {(row["as_written"], row["is_reversed"]) for row in restored["decks"]} == {(False, False)}


async def test_data_is_erased_only_when_asked(saved, database):
    await database.write(games.beat, [5], 1.0)
    with pytest.raises(UserError, match="--replace"):
        restore(FILE)
    assert 5 in await database.read(games.last_beats)
    restore(FILE, replace=True)
    assert await database.read(contents) == saved


async def test_a_bot_that_has_only_been_started_holds_no_data(database):
    await database.write(games.beat, [0], 1.0)
    assert not await database.read(copying.holds_data)


async def test_a_restore_is_refused_while_a_bot_runs(saved, database):
    with closing(lock_for(database.url, 2, [1])) as lock:
        lock.hold()
        with pytest.raises(UserError, match=r"already running.*Stop it first"):
            restore(FILE, replace=True)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: FILE.write_bytes(b""), "none of the bot's tables"),
        (lambda: FILE.write_text("pumpkin,a fruit\n" * 99), "not a database"),
        (lambda: FILE.write_bytes(FILE.read_bytes()[:20_000]), "malformed"),
        (lambda: _tamper("DROP TABLE totals"), "totals is missing"),
        (lambda: _tamper("UPDATE alembic_version SET version_num = '9999'"), "newer Scramble"),
        (lambda: _tamper("UPDATE word_lists SET deck_id = 'gone'"), "row that cannot be stored"),
        (FILE.unlink, "There is no file"),
    ],
    ids=["empty", "text", "cut short", "table lost", "newer", "bad row", "missing"],
)
async def test_junk_is_refused_and_changes_nothing(saved, database, spoil, message):
    spoil()
    with pytest.raises(UserError, match=message):
        restore(FILE, replace=True)
    assert await database.read(contents) == saved


async def test_an_older_backup_is_upgraded_in_a_copy(saved, database, monkeypatch, tmp_path):
    revision, before = await database.read(revision_of), FILE.read_bytes()
    scripts = shutil.copytree(Path(schema.__file__).with_name("migrations"), tmp_path / "migrations")
    (scripts / "versions" / "later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', {revision!r}\n"
        "def upgrade():\n    op.execute('UPDATE heartbeats SET at = 42')\n"
    )
    todays = schema.alembic_config

    def later(connection):
        config = todays(connection)
        config.set_main_option("script_location", str(scripts))
        return config

    for module in (schema, copying):
        monkeypatch.setattr(module, "alembic_config", later)
    revisions = [*schema.revisions(), "later"]
    monkeypatch.setattr(schema, "revisions", lambda: revisions)
    backup(Path("before-upgrade.db"))
    with connect_as_is(parse_url("sqlite:///before-upgrade.db")) as connection:
        assert (revision_of(connection), contents(connection)) == (revision, saved)

    await database.write(schema.migrate)
    restore(FILE, replace=True)
    assert set((await database.read(games.last_beats)).values()) == {42}
    assert FILE.read_bytes() == before


def test_a_database_that_was_never_used_has_no_backup(database_url):
    with pytest.raises(UserError, match="nothing to back up"):
        backup(FILE)
    assert list(Path().iterdir()) == []


async def test_a_failed_backup_keeps_the_last_one(saved, database):
    before = FILE.read_bytes()
    await database.write(lambda connection: connection.execute(text("DROP TABLE totals")))
    with pytest.raises(UserError, match="No backup was made"):
        backup(FILE)
    assert FILE.read_bytes() == before
    assert not list(Path().glob(".scramble-*"))


def _another_programs_database():
    FILE.unlink()
    _tamper("CREATE TABLE marks (name TEXT)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: FILE.write_text("pumpkin,a fruit\n"), "no backup that this Scramble can read"),
        (lambda: FILE.write_text("a"), "no backup that this Scramble can read"),
        (_another_programs_database, "no backup that this Scramble can read"),
        (lambda: _tamper("UPDATE alembic_version SET version_num = '9999'"), "no backup that this"),
        (lambda: shutil.copy(RELEASED, FILE), "has none of its games"),
    ],
    ids=["word list", "one byte", "another program's", "newer", "another school's"],
)
async def test_a_backup_overwrites_anything_else_only_when_asked(saved, spoil, message):
    spoil()
    before = FILE.read_bytes()
    with pytest.raises(UserError, match=f"(?s){message}.*--replace"):
        backup(FILE)
    assert FILE.read_bytes() == before
    backup(FILE, replace=True)
    with connect_as_is(parse_url("sqlite:///x").set(database=str(FILE))) as connection:
        assert contents(connection) == saved


async def test_backup_typed_for_restore_keeps_the_backup(database):
    shutil.copy(RELEASED, FILE)
    await database.write(games.beat, [0], 1.0)
    with pytest.raises(UserError, match=r"(?s)is empty.*scramble-bot restore.*--replace"):
        backup(FILE)
    assert FILE.read_bytes() == RELEASED.read_bytes()


async def test_a_nightly_backup_goes_on_through_a_restore_an_upgrade_and_erasing(database):
    FILE.touch()
    for _ in range(2):
        backup(FILE)
    restore(Path(shutil.copy(RELEASED, FILE)))
    backup(FILE)
    await database.write(lambda connection: connection.execute(tables.results.delete()))
    await database.write(
        lambda each: each.execute(tables.games.delete().where(tables.games.c.source != "game"))
    )
    backup(FILE)
    with connect_as_is(parse_url("sqlite:///x").set(database=str(FILE))) as connection:
        assert contents(connection) == await database.read(contents)


@pytest.mark.parametrize("name", [".", "no/such/folder.db"])
async def test_a_place_that_cannot_be_written_is_explained(database, name):
    with pytest.raises(UserError, match="Cannot write"):
        backup(Path(name))


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_the_live_database_is_never_the_file(saved, database):
    live = Path(database.url.database)
    Path("soft.db").symlink_to(live)
    Path("hard.db").hardlink_to(live)
    for name in (live, live.name, "soft.db", "hard.db", f"{live}-wal", f"{live}.lock"):
        with pytest.raises(UserError, match="live database"):
            backup(Path(name))
    with pytest.raises(UserError, match="the database itself"):
        restore(live, replace=True)
    assert await database.read(contents) == saved


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_a_database_serves_as_a_backup_with_what_its_log_holds(saved, database, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///moved.db")
    restore(Path(database.url.database))
    with connect_as_is(parse_url("sqlite:///moved.db")) as connection:
        assert contents(connection) == saved


@on_postgres
async def test_a_backup_ignores_what_is_written_while_it_is_made(saved, database):
    erased = []

    def erase_meanwhile(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO decks") and not erased:
            with database.engine.begin() as other:
                erased.extend(other.execute(table.delete()) for table in reversed(metadata.sorted_tables))

    event.listen(Engine, "before_cursor_execute", erase_meanwhile)
    try:
        backup(Path("during.db"))
    finally:
        event.remove(Engine, "before_cursor_execute", erase_meanwhile)
    assert (await database.read(contents))[tables.totals.name] == []
    with connect_as_is(parse_url("sqlite:///during.db")) as connection:
        assert contents(connection) == saved


def test_a_counted_key_goes_on_from_the_copied_rows(empty):
    counted = Table("counted", MetaData(), Column("id", Integer, primary_key=True))
    with open_engine(parse_url("sqlite:///source.db")).begin() as source, empty.engine.begin() as target:
        counted.create(source)
        counted.create(target)
        source.execute(counted.insert(), {"id": 7})
        copying._copy(source, target, [counted])
        assert target.execute(counted.insert()).inserted_primary_key == (8,)
