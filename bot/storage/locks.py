"""Locks that give each server's games to one process. A lock is released when its process ends."""

import secrets
from collections.abc import Collection
from pathlib import Path
from typing import Protocol

import filelock
from sqlalchemy import URL, Connection, NullPool, create_engine, exc, text

from bot.storage.database import file_of, open_engine

# The first halves of PostgreSQL's advisory keys.
_SHARD = 0x5C4A_0002
_SHARD_COUNT = 0x5C4A_0003
# A restore claims this shard count. No bot runs with it, so it excludes them all.
_WHOLE_DATABASE = 0
_FILE_WAIT_SECONDS = 0.5
_LOCK_NOT_AVAILABLE = "55P03"
_RUNNING = "another Scramble process is already running on it"

_OTHER_COUNT = text(
    "SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 "
    "AND classid::bigint = :kind AND objid::bigint <> :count "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)
_END_OWN_EARLIER_CONNECTION = text(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
    "WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
)


class LockTaken(Exception):
    """Another process holds the lock. The message says which part, for the host."""


class OtherShardCount(LockTaken):
    """Another process uses this database with a different SHARD_COUNT."""


class Lock(Protocol):
    """The right to run some shards, or a restore, on one database."""

    def hold(self) -> None:
        """Take the lock, or check that it is still held and take it again if not. Raises `LockTaken`."""

    def close(self) -> None: ...


def lock_for(url: URL, shard_count: int = _WHOLE_DATABASE, shard_ids: Collection[int] = (0,)) -> Lock:
    """The lock for these shards or, with none given, for the whole database. SQLite is always locked whole."""
    # This makes a SQLite file's folder, and explains a missing PostgreSQL driver.
    open_engine(url)
    if path := file_of(url):
        return _FileLock(Path(f"{path.resolve()}.lock"))
    return _AdvisoryLock(url, shard_count, shard_ids)


class _FileLock:
    """A lock on a file beside a SQLite database."""

    def __init__(self, path: Path) -> None:
        self._lock = filelock.FileLock(path, timeout=_FILE_WAIT_SECONDS, thread_local=False)

    def hold(self) -> None:
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except filelock.Timeout:
            raise LockTaken(_RUNNING) from None
        except OSError as error:
            raise exc.OperationalError(None, None, error) from None

    def close(self) -> None:
        self._lock.release()


class _AdvisoryLock:
    """PostgreSQL advisory locks, one for each shard, held on a connection of their own."""

    def __init__(self, url: URL, shard_count: int, shard_ids: Collection[int]) -> None:
        self._shard_count = shard_count
        self._shard_ids = shard_ids
        self._connection: Connection | None = None
        settings = {
            "application_name": f"scramble-bot lock {secrets.token_hex(8)}",
            "connect_timeout": 3,
            "tcp_user_timeout": 10_000,
        }
        self._engine = create_engine(
            url, connect_args=settings, poolclass=NullPool, isolation_level="AUTOCOMMIT"
        )

    def hold(self) -> None:
        if self._connection:
            try:
                self._connection.execute(text("SELECT 1"))
                return
            except exc.DBAPIError:
                self.close()
        self._connection = self._engine.connect()
        try:
            self._take(self._connection)
        except BaseException:
            self.close()
            raise

    def _take(self, connection: Connection) -> None:
        # The keepalives free the lock within a minute of its holder's machine losing power.
        connection.exec_driver_sql(
            "SET lock_timeout = '1s'; SET tcp_keepalives_idle = 20; "
            "SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
        )
        # After a break in the network, the server may not know yet that the old connection is gone.
        connection.execute(_END_OWN_EARLIER_CONNECTION)
        # Claim our count before checking for others, so that two processes cannot both miss each other.
        count = {"kind": _SHARD_COUNT, "count": self._shard_count}
        connection.execute(text("SELECT pg_advisory_lock_shared(:kind, :count)"), count)
        if (other := connection.scalar(_OTHER_COUNT, count)) is not None:
            if other == _WHOLE_DATABASE:
                raise LockTaken("a backup is being restored into it")
            if self._shard_count == _WHOLE_DATABASE:
                raise LockTaken(_RUNNING)
            raise OtherShardCount(f"another process is running with SHARD_COUNT={other}")
        for shard_id in self._shard_ids:
            try:
                connection.execute(
                    text("SELECT pg_advisory_lock(:kind, :id)"), {"kind": _SHARD, "id": shard_id}
                )
            except exc.OperationalError as error:
                if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
                    raise
                raise LockTaken(
                    f"another Scramble process is already running shard {shard_id} on it"
                ) from None

    def close(self) -> None:
        if self._connection:
            self._connection.invalidate()
            self._connection.close()
            self._connection = None
