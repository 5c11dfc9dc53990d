"""Copy a whole database: to keep it through an upgrade, or between SQLite and PostgreSQL in either direction."""

import logging
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from bot.errors import UserError
from bot.storage.database import cause_of, connect_as_is, file_of, url_of
from bot.storage.schema import VERSION_TABLE, Schema, alembic_config, migrate, revision_of, schema_of
from bot.storage.tables import heartbeats, metadata

_log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 500


def upgrade(connection: sa.Connection) -> None:
    """Migrate the bot's own database at its start, and commit. A SQLite file is copied first.

    The copies hold students' data, so success removes them.
    """
    url = connection.engine.url
    is_older = schema_of(connection) is Schema.OLDER
    if is_older and file_of(url):
        _keep_copy(url)
    migrate(connection)
    connection.commit()
    for copy in copies_beside(url):
        if is_older:
            copy.unlink()
        else:
            # This database may be a new one in place of a lost one, and the copy all that is left.
            _log.warning("%s", left_behind(copy))


def copies_beside(url: sa.URL) -> list[Path]:
    """The copies that unfinished upgrades have left."""
    return [each for each in _copy_paths(url) if each.exists()] if file_of(url) else []


def left_behind(copy: Path) -> str:
    return (
        f"{copy} is a copy from an upgrade that was cut off, and holds students' data. "
        "Once the bot runs with nothing missing, delete it. Otherwise load it with `scramble-bot restore`."
    )


def _copy_paths(url: sa.URL) -> tuple[Path, Path]:
    """The first try's copy, which is never overwritten, and the latest try's."""
    database = os.path.realpath(url.database or "")
    return Path(f"{database}.upgrade-copy"), Path(f"{database}.upgrade-copy-2")


def _keep_copy(url: sa.URL) -> None:
    first, latest = _copy_paths(url)
    copy, draft = latest if first.exists() else first, Path(f"{first}-draft")
    _log.info("Keeping a copy of the database in %s until its upgrade has succeeded.", copy)
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with connect_as_is(url) as source:
            snapshot(source, draft)
        draft.replace(copy)
    except (OSError, sa.exc.DBAPIError) as error:
        megabytes = os.path.getsize(url.database or "") / 1e6
        raise UserError(
            f"The database was not upgraded, as no copy of it could be made first: {cause_of(error)}.\n"
            f"Nothing was changed. Check that you may write to {copy.parent}, and that it has room for "
            f"twice the database's {megabytes:.1f} MB. Then start the bot again."
        ) from None
    finally:
        draft.unlink(missing_ok=True)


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
    from alembic import command  # A start with nothing to upgrade does without it.

    source.rollback()
    source.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
    with connect_as_is(url_of(path)) as target:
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


def ids_in(connection: sa.Connection, column: sa.Column[int]) -> set[int]:
    """Collect the ids in a column that every format has. A database with no tables yet has none."""
    is_there = sa.inspect(connection).has_table(column.table.name)
    return set(connection.scalars(sa.select(column))) if is_there else set()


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
