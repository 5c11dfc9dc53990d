import asyncio
from collections.abc import Callable

# After a longer gap, a connection may be dead although nothing has closed it.
LONG_GAP_SECONDS = 10

_LOOK_SECONDS = 0.5
_LEAST_JUMP_SECONDS = 3


class ClockWatch:
    """Notices when the wall clock jumps: the machine slept, the process was frozen, or the clock was set.

    It notices nothing unless `run` is running, so a simulated clock may move as it likes.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._last_look: float | None = None
        # Each is called with the jump in seconds, which is negative if the clock was set back.
        self.listeners: list[Callable[[float], None]] = []

    async def run(self) -> None:
        """Keep looking at the clock until cancelled."""
        self._last_look = self._now()
        try:
            while True:
                await asyncio.sleep(_LOOK_SECONDS)
                self.look()
        finally:
            self._last_look = None

    def look(self) -> None:
        """Tell the listeners of any jump. Call it before judging by the time: a move may be first after one."""
        if self._last_look is None:
            return
        now = self._now()
        jump, self._last_look = now - self._last_look, now
        if abs(jump) > _LEAST_JUMP_SECONDS:
            for listener in self.listeners:
                listener(jump)
