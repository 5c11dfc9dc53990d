"""Statements that SQLite and PostgreSQL spell differently."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Connection, Insert, Table
from sqlalchemy.dialects import postgresql, sqlite

Row = Mapping[str, Any]
_S = TypeVar("_S", bound=msgspec.Struct)


def from_row(kind: type[_S], row: Any) -> _S:
    return msgspec.convert(row, kind, from_attributes=True)


def upsert(connection: Connection, table: Table, rows: Sequence[Row], *, adding: bool = False) -> None:
    """Insert rows. Where the key exists, replace the other columns, or with `adding` add to them."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table, tuple(rows[0]), adding), rows)


def insert_new(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert the rows whose keys are not there yet."""
    if rows:
        connection.execute(_insert(connection.dialect.name, table).on_conflict_do_nothing(), rows)


def _insert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _upsert(dialect: str, table: Table, columns: tuple[str, ...], adding: bool) -> Insert:
    statement = _insert(dialect, table)
    new = statement.excluded
    changes = {
        name: table.c[name] + new[name] if adding else new[name]
        for name in columns
        if not table.c[name].primary_key
    }
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
