"""Bring a database up to date. Alembic takes 9 MB, so it is imported only if there is something to migrate."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, inspect, text

from bot.errors import UserError
from bot.storage.tables import metadata

if TYPE_CHECKING:
    from alembic.config import Config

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
    """A migration's file name starts with its number."""
    files = (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py")
    return max(each.name.partition("_")[0] for each in files)


def revision_of(connection: Connection) -> str | None:
    return connection.scalar(_version.select()) if inspect(connection).has_table(VERSION_TABLE) else None


def migrate(connection: Connection) -> None:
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
    from alembic import command
    from alembic.util import CommandError

    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise UserError(
            f"This database was written by a newer Scramble ({error}). Upgrade the bot."
        ) from None
