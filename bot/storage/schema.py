"""Bring a database up to date."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, text

from bot.errors import UserError

_MIGRATION_LOCK = 0x5C4A_0001


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.storage:migrations")
    return config


def migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        # Several shards may start at once; the later ones wait here, then find nothing to do.
        connection.execute(text("SET LOCAL lock_timeout = 0"))
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise UserError(
            f"This database was written by a newer Scramble ({error}). Upgrade the bot."
        ) from None
