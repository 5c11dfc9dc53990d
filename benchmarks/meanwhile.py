"""How long a move takes while the bot does something heavy for another channel."""

import asyncio
import time
from collections.abc import Awaitable, Iterator

from benchmarks.moves import WrongGuess, guess, wrong_guesses
from benchmarks.sizes import Figures, latencies
from benchmarks.testbed import Testbed, students

# With this many games and players, nobody reaches the limit of 5 guesses in 10 seconds.
GAMES = 10
_PLAYERS = 30
_SECONDS_BETWEEN = 0.01


def guesses_in(testbed: Testbed) -> Iterator[WrongGuess]:
    return wrong_guesses(testbed, students(_PLAYERS))


async def move_times(testbed: Testbed, guesses: Iterator[WrongGuess], work: Awaitable[None]) -> list[float]:
    """Guesses go out on a timetable, answered or not, so a stall counts against every move that it holds up."""
    task, sent = asyncio.ensure_future(work), []
    while not task.done():
        sent.append(asyncio.create_task(guess(testbed, *next(guesses))))
        await asyncio.wait([task], timeout=_SECONDS_BETWEEN)
    task.result()
    return await asyncio.gather(*sent)


async def moves_during(name: str, testbed: Testbed, work: Awaitable[None]) -> Figures:
    figures: Figures = {}

    async def timed() -> None:
        began = time.perf_counter()
        await work
        figures[f"{name}_seconds"] = time.perf_counter() - began

    seconds = await move_times(testbed, guesses_in(testbed), timed())
    return {
        **figures,
        **latencies(f"move_during_{name}", seconds),
        f"move_during_{name}_worst_ms": 1000 * max(seconds),
    }
