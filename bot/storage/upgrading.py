"""Upgrade the bot's own database at its start, with a copy of a SQLite file kept until that has succeeded."""

import logging
import os
from pathlib import Path

from sqlalchemy import URL, Connection, exc

from bot.errors import UserError
from bot.storage.database import cause_of, file_of
from bot.storage.schema import migrate, newest_revision, revision_of

_log = logging.getLogger(__name__)


def upgrade(connection: Connection) -> None:
    """Migrate and commit. The copies hold students' data, so success removes them."""
    url = connection.engine.url
    is_older = (revision_of(connection) or newest_revision()) < newest_revision()
    if is_older and file_of(url):
        _keep_copy(url)
    migrate(connection)
    connection.commit()
    for copy in copies_beside(url):
        if is_older:
            copy.unlink()
        else:
            # This database may be a new one in place of a lost one, and the copy all that is left.
            _log.warning("%s", left_behind(copy))


def copies_beside(url: URL) -> list[Path]:
    """The copies that unfinished upgrades have left."""
    return [each for each in _copy_paths(url) if each.exists()] if file_of(url) else []


def left_behind(copy: Path) -> str:
    return (
        f"{copy} is a copy from an upgrade that was cut off, and holds students' data. "
        "Once the bot runs with nothing missing, delete it. Otherwise load it with `scramble-bot restore`."
    )


def _copy_paths(url: URL) -> tuple[Path, Path]:
    """The first try's copy, which is never overwritten, and the latest try's."""
    database = os.path.realpath(url.database or "")
    return Path(f"{database}.upgrade-copy"), Path(f"{database}.upgrade-copy-2")


def _keep_copy(url: URL) -> None:
    # These import Alembic, which a start with nothing to upgrade does without.
    from bot.storage.copying import snapshot
    from bot.storage.inspection import connect_as_is

    first, latest = _copy_paths(url)
    copy, draft = latest if first.exists() else first, Path(f"{first}-draft")
    _log.info("Keeping a copy of the database in %s until its upgrade has succeeded.", copy)
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with connect_as_is(url) as source:
            snapshot(source, draft)
        draft.replace(copy)
    except (OSError, exc.DBAPIError) as error:
        megabytes = os.path.getsize(url.database or "") / 1e6
        raise UserError(
            f"The database was not upgraded, as no copy of it could be made first: {cause_of(error)}.\n"
            f"Nothing was changed. Check that you may write to {copy.parent}, and that it has room for "
            f"twice the database's {megabytes:.1f} MB. Then start the bot again."
        ) from None
    finally:
        draft.unlink(missing_ok=True)
