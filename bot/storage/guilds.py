"""Store each server's settings."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from bot.storage.statements import Row, upsert
from bot.storage.tables.servers import guilds


def all_settings(connection: Connection) -> Sequence[Any]:
    return connection.execute(select(guilds)).all()


def put_settings(connection: Connection, row: Row) -> None:
    upsert(connection, guilds, [row])
