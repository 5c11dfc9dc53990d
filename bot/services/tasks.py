"""Work that runs in the background, and is finished before the bot stops."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

_log = logging.getLogger(__name__)


class Tasks:
    """Keeps background tasks alive, and logs their errors."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            _log.error("Unexpected error in background work", exc_info=task.exception())

    async def finish(self, seconds: float) -> None:
        """Wait for all work, and for what it starts, then cancel whatever has not ended in time."""
        loop = asyncio.get_running_loop()
        limit = loop.time() + seconds
        while self._running and loop.time() < limit:
            await asyncio.wait(self._running, timeout=limit - loop.time())
        for task in self._running:
            task.cancel()


async def without_discord(*_: object) -> bool:
    """Stand in for a service's callback until a cog supplies it. Nothing is posted, and nothing found out."""
    return False
