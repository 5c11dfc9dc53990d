"""Counts of recent requests, to stay within Discord's limits rather than learn of them from a 429."""

from collections import deque


class Window:
    """The times of the latest requests under one limit."""

    __slots__ = ("_seconds", "_times")

    def __init__(self, seconds: float, size: int) -> None:
        self._seconds = seconds
        self._times: deque[float] = deque(maxlen=size)

    def note(self, at: float) -> None:
        self._times.append(at)

    def free_at(self, share: int) -> float:
        """The time from which fewer than `share` requests are in the window."""
        return self._times[-share] + self._seconds if len(self._times) >= share else 0.0
