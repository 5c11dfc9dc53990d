"""How long a busy machine has kept the stand-in and its bots waiting for a core. Only Linux says."""

import os
import time
from contextlib import suppress
from pathlib import Path

_FRESH_SECONDS = 0.1

watched = {os.getpid()}
_waited: dict[Path, int] = {}
_read_at = _total = 0.0


def stalled_seconds() -> float:
    """A running total over the threads of the `watched` processes. It all but stands still on an idle machine."""
    global _read_at, _total
    if time.perf_counter() - _read_at > _FRESH_SECONDS:
        watched.difference_update([pid for pid in watched if not Path(f"/proc/{pid}").exists()])
        for pid in watched:
            with suppress(OSError):  # A thread has just ended.
                for thread in Path(f"/proc/{pid}/task").iterdir():
                    _waited[thread] = int((thread / "schedstat").read_text().split()[1])
        _read_at = time.perf_counter()
        _total = sum(_waited.values()) / 1e9
    return _total
