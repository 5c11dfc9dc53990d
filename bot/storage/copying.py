"""Copy a whole database, between SQLite and PostgreSQL in either direction."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic import command

from bot.storage.inspection import connect_as_is
from bot.storage.schema import VERSION_TABLE, alembic_config, migrate, revision_of
from bot.storage.tables import metadata
from bot.storage.tables.play import games, heartbeats

_ROWS_AT_ONCE = 500


def snapshot(source: sa.Connection, path: Path) -> None:
    """Write the database as it was at one moment to a new SQLite file, in whichever schema it has."""
    if isinstance(driver := source.connection.driver_connection, sqlite3.Connection):
        try:
            with closing(sqlite3.connect(path)) as copy:
                driver.backup(copy)
                # A backup is one file, with no write-ahead log beside it.
                copy.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.Error as error:
            raise sa.exc.DBAPIError.instance(None, None, error, sqlite3.Error) from None
        return
    source.rollback()
    source.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
    with connect_as_is(sa.URL.create("sqlite", database=str(path))) as target:
        command.upgrade(alembic_config(target), revision_of(source) or "base")
        schema = sa.MetaData()
        schema.reflect(target, only=lambda name, _: name != VERSION_TABLE)
        _copy(source, target, schema.sorted_tables)
        target.commit()


def holds_data(connection: sa.Connection) -> bool:
    """Whether anything is stored, other than that the bot has run."""
    present = sa.inspect(connection).get_table_names()
    return any(
        connection.scalar(sa.select(1).select_from(each).limit(1))
        for each in metadata.sorted_tables
        if each.name in present and each is not heartbeats
    )


def game_ids(connection: sa.Connection) -> set[int]:
    """Every game that was played. Retention keeps these rows, so they tell one database from another."""
    is_there = sa.inspect(connection).has_table(games.name)
    return set(connection.scalars(sa.select(games.c.id))) if is_there else set()


def replace_all(source: sa.Connection, target: sa.Connection) -> None:
    """Replace the target's rows with the source's. The source must be up to date. The caller commits."""
    migrate(target)
    for each in reversed(metadata.sorted_tables):
        target.execute(each.delete())
    _copy(source, target, metadata.sorted_tables)


def _copy(source: sa.Connection, target: sa.Connection, tables: Sequence[sa.Table]) -> None:
    for each in tables:
        # JSON is copied as text, so that a JSON null does not turn into SQL's NULL.
        as_text = {part.name for part in each.c if isinstance(part.type, sa.JSON)}
        query = sa.select(
            *(sa.cast(part, sa.Text).label(part.name) if part.name in as_text else part for part in each.c)
        )
        columns = (sa.column(part.name, None if part.name in as_text else part.type) for part in each.c)
        insert = sa.table(each.name, *columns).insert()
        with source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
            for batch in rows.mappings().partitions():
                target.execute(insert, [dict(row) for row in batch])
        if target.dialect.name == "postgresql" and (serial := each.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(each.name, serial.name)
            target.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
