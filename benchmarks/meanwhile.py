"""How long a move takes while the bot does something heavy for another channel."""

import asyncio
from collections.abc import Awaitable

from benchmarks.moves import guess, wrong_guesses
from benchmarks.testbed import Testbed, students

# With this many games and players, nobody reaches the limit of 5 guesses in 10 seconds.
GAMES = 10
_PLAYERS = 30
_SECONDS_BETWEEN = 0.01


async def move_times(testbed: Testbed, work: Awaitable[None]) -> list[float]:
    """Time wrong guesses for as long as `work` takes.

    They go out on a timetable, answered or not, so a stall counts against every move that it holds up.
    """
    task, guesses, sent = asyncio.ensure_future(work), wrong_guesses(testbed, students(_PLAYERS)), []
    while not task.done():
        sent.append(asyncio.create_task(guess(testbed, *next(guesses))))
        await asyncio.wait([task], timeout=_SECONDS_BETWEEN)
    task.result()
    return await asyncio.gather(*sent)
