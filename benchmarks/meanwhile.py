"""How long a move takes while the bot does something heavy for another channel."""

import asyncio
import time
from collections.abc import Awaitable
from typing import TypeVar

from benchmarks.arena import Arena, students
from benchmarks.moves import guess, wrong_guesses
from benchmarks.sizes import Figures, latencies

_T = TypeVar("_T")

# With this many games and players, nobody reaches the limit of 5 guesses in 10 seconds.
GAMES = 10
_PLAYERS = 30
_SECONDS_BETWEEN = 0.01


async def moves_during(name: str, arena: Arena, work: Awaitable[_T]) -> tuple[_T, Figures]:
    """Guesses go out on a timetable, answered or not, so a stall counts against every move that it holds up."""
    began, task = time.perf_counter(), asyncio.ensure_future(work)
    sent = []
    for each in wrong_guesses(arena, students(_PLAYERS)):
        sent.append(asyncio.create_task(guess(arena, *each)))
        await asyncio.wait([task], timeout=_SECONDS_BETWEEN)
        if task.done():
            break
    took = time.perf_counter() - began
    seconds = await asyncio.gather(*sent)
    return task.result(), {
        f"{name}_seconds": took,
        **latencies(f"move_during_{name}", seconds),
        f"move_during_{name}_worst_ms": 1000 * max(seconds),
    }
