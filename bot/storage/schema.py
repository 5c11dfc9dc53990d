"""Make, upgrade and check a database's tables.

Alembic takes 9 MB, so it is imported only if there is something to migrate.
"""

import logging
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from bot.errors import UserError
from bot.storage.tables import metadata

if TYPE_CHECKING:
    from alembic.config import Config

_log = logging.getLogger(__name__)

VERSION_TABLE = "alembic_version"

_MIGRATION_LOCK = 0x5C4A_0001
_version = sa.Table(
    VERSION_TABLE,
    sa.MetaData(),
    sa.Column("version_num", sa.String(32)),
    sa.PrimaryKeyConstraint("version_num", name=f"{VERSION_TABLE}_pkc"),
)


class Schema(Enum):
    """How a database's tables compare with the ones that this version expects."""

    EMPTY = auto()
    OLDER = auto()
    CURRENT = auto()
    NEWER = auto()


def alembic_config(connection: sa.Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.storage:migrations")
    return config


def revisions() -> list[str]:
    """List the migrations' numbers in order, from their files' names."""
    files = (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py")
    return sorted(each.name.partition("_")[0] for each in files)


def revision_of(connection: sa.Connection) -> str | None:
    return connection.scalar(_version.select()) if sa.inspect(connection).has_table(VERSION_TABLE) else None


def schema_of(connection: sa.Connection) -> Schema:
    revision, (*older, newest) = revision_of(connection), revisions()
    if revision is None:
        return Schema.EMPTY
    return Schema.CURRENT if revision == newest else Schema.OLDER if revision in older else Schema.NEWER


def migrate(connection: sa.Connection) -> None:
    """Make the tables of a new database, or upgrade an older one. The caller commits."""
    if connection.dialect.name == "postgresql":
        # Several shards may start at once; the later ones wait here, then find nothing to do.
        connection.execute(sa.text("SET LOCAL lock_timeout = 0"))
        connection.execute(sa.text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    schema = schema_of(connection)
    if schema is Schema.EMPTY:
        metadata.create_all(connection, checkfirst=False)
        _version.create(connection, checkfirst=True)
        connection.execute(_version.insert().values(version_num=revisions()[-1]))
    elif schema is Schema.OLDER:
        run_migrations(connection)
    elif schema is Schema.NEWER:
        raise UserError("This database was written by a newer Scramble. Upgrade the bot.")


def run_migrations(connection: sa.Connection) -> None:
    """Run each migration that the database lacks, and say in the log how far that is."""
    from alembic import command

    config, stored = alembic_config(connection), revision_of(connection)
    steps = [each for each in revisions() if stored is None or each > stored]
    _log.info("Upgrading the database from format %s to %s. A big one takes minutes.", stored, steps[-1])
    for number, step in enumerate(steps, 1):
        _log.info("Upgrading: step %d of %d.", number, len(steps))
        command.upgrade(config, step)
    _log.info("Upgrading: every step is done.")


def damage_in(connection: sa.Connection) -> str | None:
    """The first corrupt page, or missing table or column, in words. None if there is no damage."""
    if connection.dialect.name == "sqlite":
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
        if verdict != "ok":
            return str(verdict).splitlines()[-1]
    if schema_of(connection) is Schema.CURRENT:
        found = {name: columns for (_, name), columns in sa.inspect(connection).get_multi_columns().items()}
        for name, wanted in metadata.tables.items():
            if name not in found:
                return f"the table {name} is missing"
            if missing := set(wanted.c.keys()) - {each["name"] for each in found[name]}:
                return f"the column {name}.{min(missing)} is missing"
    return None


def try_writing(connection: sa.Connection) -> None:
    """Make a write and roll it back, so that a database which takes none raises."""
    present = sa.inspect(connection).get_table_names()
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    try:
        if VERSION_TABLE not in present:
            connection.exec_driver_sql(f"CREATE TABLE {VERSION_TABLE} (version_num TEXT)")
        for name in metadata.tables.keys() & present:
            connection.execute(sa.table(name).delete().where(sa.false()))
    finally:
        connection.rollback()
