"""Why the bot cannot run, in words that name the fix. The exit codes are those of sysexits.h."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL, exc

from bot.errors import UserError
from bot.storage.database import StorageUnavailable, cause_of, file_of


class Misconfigured(UserError):
    """A setting or token is wrong. Restarting cannot help, so a supervisor must not try."""

    exit_code = 78


class Unreachable(UserError):
    """Discord or the database cannot be reached now. A later restart may work."""

    exit_code = 69


class InUse(UserError):
    """Another process holds this database or shard."""

    exit_code = 75


def name_of(url: URL) -> str:
    """The database as the host knows it, with no password."""
    if path := file_of(url):
        return str(path)
    host = url.host or url.query.get("host", "localhost")
    return f'PostgreSQL database "{url.database or url.username}" on {host}'


@contextmanager
def explain_database_faults(url: URL) -> Iterator[None]:
    """Turn a database's failure into an error that names the fix."""
    try:
        yield
    except (StorageUnavailable, exc.SQLAlchemyError) as error:
        cause = error.cause if isinstance(error, StorageUnavailable) else cause_of(error)
        temporary = isinstance(error, StorageUnavailable | exc.OperationalError | exc.InterfaceError)
        if not file_of(url):
            fix = (
                "Check that the server is up, that DATABASE_URL has the right address, user and password, "
                "and that this user owns the database."
            )
        elif temporary:
            fix = (
                "Check DATABASE_URL, that you may write to the file and its folder, "
                "that the disk has room, and that no other program has the file open."
            )
        else:
            fix = (
                "Check DATABASE_URL. If the file is damaged, move it away, with any -wal and -shm files "
                "beside it, and load a backup with: scramble-bot restore FILE"
            )
        kind = Unreachable if temporary else Misconfigured
        raise kind(f"Cannot use {name_of(url)}: {cause}.\n{fix}") from None


class Report:
    """What `doctor` prints: a line for each check, as it is made. It counts the faults."""

    def __init__(self) -> None:
        self.faults = 0

    def say(self, subject: str, text: str, verdict: str = "ok") -> None:
        self.faults += verdict == "FAULT"
        first, _, rest = text.partition("\n")
        print(f"{verdict:6}{subject}: {first}", flush=True)
        if rest:
            print(textwrap.indent(rest, " " * 6), flush=True)

    @contextmanager
    def checking(self, subject: str) -> Iterator[None]:
        """Report a UserError as a fault, and go on to the next check."""
        try:
            yield
        except UserError as error:
            self.say(subject, str(error), "FAULT")
