import asyncio
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect, text

from bot.errors import UserError
from bot.storage.schema import Schema, damage_in, migrate, revision_of, run_migrations, schema_of
from bot.storage.tables import metadata
from tests.storage.rows import contents, fill, in_order, sample_rows

# It holds its transaction open for a moment, so that the other process is sure to meet it.
_MIGRATE_ON_CUE = """
import sys, time
from bot.storage import database
from bot.storage.schema import migrate
database._LOCK_WAIT_SECONDS = 60  # On a busy machine the other may need longer than a move would wait.
engine = database.open_engine(database.parse_url(sys.argv[1]))
print("ready", flush=True)
input()
with engine.begin() as connection:
    migrate(connection)
    time.sleep(0.2)
"""


def _differences(connection):
    return compare_metadata(MigrationContext.configure(connection), metadata)


def _layout(connection):
    """Also what Alembic does not compare, such as the names of keys, which later migrations rely on."""
    found = inspect(connection)
    columns = {
        table: {each["name"]: (str(each["type"]), each["nullable"], each["default"]) for each in its}
        for table, its in found.get_multi_columns().items()
    }
    keys = found.get_multi_pk_constraint(), found.get_multi_foreign_keys(), found.get_multi_indexes()
    rules = found.get_multi_unique_constraints(), found.get_multi_check_constraints()
    return revision_of(connection), columns, keys, rules, contents(connection)


def test_a_new_database_is_the_same_as_one_that_has_had_every_migration(empty):
    layouts = []
    for make in (migrate, run_migrations):
        with empty.engine.connect() as connection:
            make(connection)
            layouts.append(_layout(connection))
            assert _differences(connection) == []
            connection.rollback()
    assert layouts[0] == layouts[1]


async def test_a_new_database_has_the_tables_that_the_code_describes(database):
    assert await database.read(_differences) == []
    assert await database.read(schema_of) is Schema.CURRENT
    assert await database.read(damage_in) is None


async def test_every_column_keeps_64_bit_ids_odd_text_and_exact_times(database):
    await database.write(fill)
    assert await database.read(contents) == {
        name: in_order(sample_rows(table)) for name, table in metadata.tables.items()
    }


async def test_migrating_again_changes_nothing(database):
    await database.write(fill)
    before = await database.read(contents)
    await database.write(migrate)
    assert await database.read(contents) == before


async def test_an_interrupted_migration_leaves_nothing_half_made(empty):
    def interrupted(connection):
        migrate(connection)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        await empty.write(interrupted)
    assert await empty.read(schema_of) is Schema.EMPTY
    await empty.write(migrate)
    assert await empty.read(_differences) == []


@pytest.mark.slow
async def test_two_processes_may_migrate_at_once(empty, database_url):
    assert await empty.read(schema_of) is Schema.EMPTY
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    command = (sys.executable, "-c", _MIGRATE_ON_CUE, database_url)
    processes = [await asyncio.create_subprocess_exec(*command, **pipes) for _ in range(2)]
    for process in processes:
        await process.stdout.readline()
    await asyncio.gather(*(process.communicate(b"\n") for process in processes))
    assert [process.returncode for process in processes] == [0, 0]
    assert await empty.read(_differences) == []


async def test_a_newer_schema_is_refused_and_left_alone(database):
    await database.write(lambda c: c.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(UserError, match=r"newer Scramble.*Upgrade the bot"):
        await database.write(migrate)
    assert await database.read(schema_of) is Schema.NEWER


@pytest.mark.parametrize(
    ("statement", "damage"),
    [
        ("DROP TABLE totals", "the table totals is missing"),
        ("ALTER TABLE totals DROP COLUMN played", "the column totals.played is missing"),
    ],
)
async def test_a_missing_part_is_named(database, statement, damage):
    await database.write(lambda connection: connection.execute(text(statement)))
    assert await database.read(damage_in) == damage
