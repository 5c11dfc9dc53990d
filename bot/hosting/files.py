"""Write a file that holds secrets: whole or not at all, and for its owner alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import UserError


@contextmanager
def private_file(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file, which replaces `path` unless the block raises."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise UserError(f"Cannot write {path}: it is a folder or a device. Name a file.")
        with tempfile.TemporaryDirectory(prefix=".scramble-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Check that its folder exists, is yours and has room."
        ) from None
