"""Look at a database without creating, migrating or changing it."""

from enum import Enum, auto
from pathlib import Path

from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, NullPool, create_engine, false, inspect, table

from bot.storage.database import file_of, json_or_text, open_engine
from bot.storage.schema import VERSION_TABLE, alembic_config, revision_of
from bot.storage.tables import metadata


class Schema(Enum):
    """How a database's tables compare with the ones that this version expects."""

    EMPTY = auto()
    OLDER = auto()
    CURRENT = auto()
    NEWER = auto()


def connect_as_is(url: URL, *, read_only: bool = False) -> Connection:
    """Connect without creating or migrating. Whatever the caller does not commit is rolled back."""
    if not (path := file_of(url)):
        return open_engine(url).connect()
    path = path.resolve()
    options = {"uri": "true", "mode": "ro" if read_only else "rw"}
    if read_only and not Path(f"{path}-wal").exists():
        # Otherwise SQLite may make two files beside it, which a read-only folder does not allow.
        options["immutable"] = "1"
    url = url.set(database=path.as_uri(), query=options)
    engine = create_engine(url, hide_parameters=True, poolclass=NullPool, json_deserializer=json_or_text)
    return engine.connect()


def schema_of(connection: Connection) -> Schema:
    revision = revision_of(connection)
    if revision is None:
        return Schema.EMPTY
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    if revision == scripts.get_current_head():
        return Schema.CURRENT
    known = {script.revision for script in scripts.walk_revisions()}
    return Schema.OLDER if revision in known else Schema.NEWER


def damage_in(connection: Connection) -> str | None:
    """The first corrupt page, or missing table or column, in words. None if there is no damage."""
    if connection.dialect.name == "sqlite":
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
        if verdict != "ok":
            return str(verdict).splitlines()[-1]
    if schema_of(connection) is Schema.CURRENT:
        found = {name: columns for (_, name), columns in inspect(connection).get_multi_columns().items()}
        for name, wanted in metadata.tables.items():
            if name not in found:
                return f"the table {name} is missing"
            if missing := set(wanted.c.keys()) - {each["name"] for each in found[name]}:
                return f"the column {name}.{min(missing)} is missing"
    return None


def try_writing(connection: Connection) -> None:
    """Make a write and roll it back, so that a database which takes none raises."""
    present = inspect(connection).get_table_names()
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    try:
        if VERSION_TABLE not in present:
            connection.exec_driver_sql(f"CREATE TABLE {VERSION_TABLE} (version_num TEXT)")
        for name in metadata.tables.keys() & present:
            connection.execute(table(name).delete().where(false()))
    finally:
        connection.rollback()
