"""Alembic's scripts, and what several of them share. They name tables in SQL, as those were at the time."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

_T = TypeVar("_T")
_log = logging.getLogger(__name__)

_QUIET_SECONDS = 3


def with_progress(items: Sequence[_T], work: str) -> Iterator[_T]:
    """Yield each item, and tell the host in the log every few seconds how many are done."""
    logged_at = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - logged_at >= _QUIET_SECONDS:
            _log.info("Upgrading: %s, %d of %d.", work, done, len(items))
            logged_at = time.monotonic()
        yield item
