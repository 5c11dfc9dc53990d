"""Store each server's settings."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from bot.storage.statements import Row, StoredRow, upsert
from bot.storage.tables.servers import guilds


def all_settings(connection: Connection) -> Sequence[StoredRow]:
    return connection.execute(select(guilds)).all()


def put_settings(connection: Connection, row: Row) -> None:
    upsert(connection, guilds, [row])
