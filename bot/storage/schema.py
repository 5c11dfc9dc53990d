"""Bring a database up to date. Alembic takes 9 MB, so it is imported only if there is something to migrate."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, inspect, text

from bot.errors import UserError
from bot.storage.tables import metadata

if TYPE_CHECKING:
    from alembic.config import Config

_log = logging.getLogger(__name__)

VERSION_TABLE = "alembic_version"

_MIGRATION_LOCK = 0x5C4A_0001
_version = Table(
    VERSION_TABLE,
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name=f"{VERSION_TABLE}_pkc"),
)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.storage:migrations")
    return config


def newest_revision() -> str:
    """The number of the last migration, read from its file's name."""
    files = (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py")
    return max(each.name.partition("_")[0] for each in files)


def revision_of(connection: Connection) -> str | None:
    return connection.scalar(_version.select()) if inspect(connection).has_table(VERSION_TABLE) else None


def migrate(connection: Connection) -> None:
    """Make the tables of a new database, or upgrade an older one. The caller commits."""
    if connection.dialect.name == "postgresql":
        # Several shards may start at once; the later ones wait here, then find nothing to do.
        connection.execute(text("SET LOCAL lock_timeout = 0"))
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    revision = revision_of(connection)
    if revision is None:
        metadata.create_all(connection, checkfirst=False)
        _version.create(connection, checkfirst=True)
        connection.execute(_version.insert().values(version_num=newest_revision()))
    elif revision != newest_revision():
        run_migrations(connection)


def run_migrations(connection: Connection) -> None:
    """Run each migration that the database lacks, and say in the log how far that is."""
    from alembic import command
    from alembic.script import ScriptDirectory
    from alembic.util import CommandError

    config, stored = alembic_config(connection), revision_of(connection)
    try:
        since = [
            each.revision for each in ScriptDirectory.from_config(config).walk_revisions(stored or "base")
        ]
    except CommandError as error:
        raise UserError(
            f"This database was written by a newer Scramble ({error}). Upgrade the bot."
        ) from None
    steps = [each for each in reversed(since) if each != stored]
    _log.info("Upgrading the database from format %s to %s. A big one takes minutes.", stored, steps[-1])
    for number, step in enumerate(steps, 1):
        _log.info("Upgrading: step %d of %d.", number, len(steps))
        command.upgrade(config, step)
    _log.info("Upgrading: every step is done.")
