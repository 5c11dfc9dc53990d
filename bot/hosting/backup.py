"""`scramble-bot backup` and `restore`. A backup is a SQLite file, whichever database it came from."""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import typer
from sqlalchemy import URL, Connection, exc

from bot.config import load_settings
from bot.errors import UserError
from bot.hosting.faults import InUse, explain_database_faults, name_of
from bot.hosting.files import private_file
from bot.storage import copying
from bot.storage.database import cause_of, connect_as_is, file_of, open_engine, parse_url, url_of
from bot.storage.locks import LockTaken, lock_for
from bot.storage.schema import Schema, damage_in, migrate, schema_of
from bot.storage.tables import games, word_lists

_PARTS_OF_A_DATABASE = ("", "-wal", "-shm", "-journal", ".lock")


def backup(file: Path, *, replace: bool = False) -> None:
    """Write the database to a file. Without `replace`, it overwrites only an earlier backup of the same one."""
    url = parse_url(load_settings().database_url)
    nothing = UserError(
        f"There is nothing to back up: the bot has never run on {name_of(url)}. Check DATABASE_URL."
    )
    if (live := file_of(url)) and not os.path.exists(live):
        raise nothing
    if _belongs_to(url, file) or os.path.exists(f"{os.path.realpath(file)}-wal"):
        raise UserError(f"{file} belongs to a live database. Choose another name for the backup.")
    with explain_database_faults(url), connect_as_is(url) as source:
        schema = schema_of(source)
        if schema is Schema.EMPTY:
            raise nothing
        if schema is Schema.NEWER and not live:
            raise UserError("This database was written by a newer Scramble. Back it up with that version.")
        if not replace and (loss := _loss_by_overwriting(file, url, source)):
            _confirm(loss)
        with private_file(file) as draft:
            try:
                copying.snapshot(source, draft)
                with connect_as_is(url_of(draft), read_only=True) as copy:
                    damage = damage_in(copy)
            except exc.DBAPIError as error:
                raise UserError(
                    f"No backup was made: {cause_of(error)}.\n"
                    f"Check that there is room for {file}, and run `scramble-bot doctor`."
                ) from None
            if damage:
                raise UserError(
                    f"No backup was made, as the database is damaged: {damage}. Restore an earlier backup."
                )
    print(f"Backed up {name_of(url)} to {file} ({file.stat().st_size / 1e6:.1f} MB).")


def restore(file: Path, *, replace: bool = False) -> None:
    """Load a backup into the database, whole or not at all."""
    os.umask(0o077)
    url = parse_url(load_settings().database_url)
    if not os.path.isfile(file):
        raise UserError(f"There is no file {file}. Name one that `scramble-bot backup` wrote.")
    if _belongs_to(url, file):
        raise UserError(f"{file} is the database itself. Set DATABASE_URL to the one that should receive it.")
    with tempfile.TemporaryDirectory(prefix="scramble-") as folder, explain_database_faults(url):
        copy = _up_to_date_copy(file, Path(folder, "copy.db"))
        with closing(lock_for(url)) as lock:
            try:
                lock.hold()
            except LockTaken as taken:
                raise InUse(f"Cannot restore into {name_of(url)}: {taken}. Stop it first.") from None
            _load(copy, url, replace)
    print(f"Restored {file} into {name_of(url)}. Start the bot with: scramble-bot run")


def _loss_by_overwriting(file: Path, url: URL, source: Connection) -> str | None:
    """What a backup to this file would destroy, in words. None for an earlier backup of the same database."""
    if not os.path.isfile(file) or not os.path.getsize(file):
        return None
    foreign = (
        f"{file} is no backup that this Scramble can read, and backing up to it erases it. "
        "Another name is safer."
    )
    try:
        with connect_as_is(url_of(file), read_only=True) as earlier:
            if schema_of(earlier) in (Schema.EMPTY, Schema.NEWER):
                return foreign
            had_data = copying.holds_data(earlier)
            # Games tell one database from another, as retention keeps their rows. Until there are any, lists do.
            column = games.c.id if copying.ids_in(earlier, games.c.id) else word_lists.c.guild_id
            earlier_ids = copying.ids_in(earlier, column)
    except exc.DBAPIError:
        return foreign
    if had_data and not copying.holds_data(source):
        why = "is empty"
    elif earlier_ids and earlier_ids.isdisjoint(copying.ids_in(source, column)):
        why = f"has none of its {column.table.name.replace('_', ' ')}"
    else:
        return None
    return (
        f"{file} is a backup with data in it, and would be lost: {name_of(url)} {why}.\n"
        "If you meant to load it, the command is `scramble-bot restore`."
    )


def _confirm(warning: str) -> None:
    """Return only if the host says yes at a terminal."""
    if not (sys.stdin.isatty() and typer.confirm(f"{warning}\nGo on?")):
        raise UserError(f"{warning}\nNothing was changed. To go on, add --replace.")


def _belongs_to(url: URL, file: Path) -> bool:
    if (live := file_of(url)) is None:
        return False
    parts = [os.path.realpath(live) + ending for ending in _PARTS_OF_A_DATABASE]
    return os.path.realpath(file) in parts or (
        os.path.exists(file) and any(os.path.exists(part) and file.samefile(part) for part in parts)
    )


def _up_to_date_copy(file: Path, path: Path) -> URL:
    def unreadable(cause: str) -> UserError:
        return UserError(
            f"Cannot read {file} as a Scramble backup: {cause}. Nothing was changed.\n"
            "Name a file that `scramble-bot backup` wrote."
        )

    copy = url_of(path)
    try:
        with connect_as_is(url_of(file), read_only=True) as original:
            schema = schema_of(original)
            if schema is Schema.EMPTY:
                raise unreadable("it has none of the bot's tables")
            if schema is Schema.NEWER:
                raise UserError(
                    f"{file} was written by a newer Scramble, or another program. Upgrade the bot."
                )
            copying.snapshot(original, path)
        with open_engine(copy).begin() as connection:
            migrate(connection)
            if damage := damage_in(connection):
                raise unreadable(damage)
    except exc.DBAPIError as error:
        raise unreadable(cause_of(error)) from None
    return copy


def _load(copy: URL, url: URL, replace: bool) -> None:
    with open_engine(url).begin() as target:
        if schema_of(target) is Schema.NEWER:
            raise UserError(
                f"A newer Scramble wrote {name_of(url)}. Upgrade the bot, or set DATABASE_URL to a new database."
            )
        occupied = copying.holds_data(target)
    if occupied and not replace:
        _confirm(f"There is data in {name_of(url)} already, and restoring erases it.")
    try:
        with connect_as_is(copy) as source, open_engine(url).begin() as target:
            copying.replace_all(source, target)
    except (exc.IntegrityError, exc.DataError, ValueError, TypeError) as error:
        raise UserError(
            f"The backup has a row that cannot be stored: {cause_of(error)}.\n"
            "Nothing was changed. Try an earlier backup."
        ) from None
