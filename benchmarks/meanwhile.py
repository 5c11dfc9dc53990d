"""How long a move takes while the bot does something heavy for another channel."""

import asyncio
from collections.abc import Coroutine

from benchmarks.moves import guess, wrong_guesses
from benchmarks.testbed import Testbed, students

# With this many games and players, nobody reaches the limit of 5 guesses in 10 seconds.
GAMES = 10
_PLAYERS = 30
_SECONDS_BETWEEN = 0.01


async def move_times(testbed: Testbed, work: Coroutine[None, None, None]) -> list[float]:
    """Time wrong guesses for as long as `work` takes.

    They go out on a timetable, answered or not, so a stall counts against every move that it holds up.
    """
    guesses, sent = wrong_guesses(testbed, students(_PLAYERS)), []
    async with asyncio.TaskGroup() as group:
        task = group.create_task(work)
        while not task.done():
            sent.append(group.create_task(guess(testbed, *next(guesses))))
            await asyncio.wait([task], timeout=_SECONDS_BETWEEN)
    return [each.result() for each in sent]
