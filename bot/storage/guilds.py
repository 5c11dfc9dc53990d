"""Store each server's settings."""

from collections.abc import Sequence

from sqlalchemy import Connection, RowMapping, select

from bot.storage.statements import Row, upsert
from bot.storage.tables.servers import guilds


def all_settings(connection: Connection) -> Sequence[RowMapping]:
    return connection.execute(select(guilds)).mappings().all()


def put_settings(connection: Connection, row: Row) -> None:
    upsert(connection, guilds, [row])
