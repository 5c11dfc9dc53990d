"""discord.py's own clock and timer, which a simulator can move forward."""

from collections.abc import Callable

import discord
from discord.ext import tasks


class DiscordClock:
    """The `Clock` of the running bot."""

    def now(self) -> float:
        return discord.utils.utcnow().timestamp()

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        # simcord lets a bare loop timer also pass in real time, which would move the clock under a player.
        @tasks.loop(seconds=seconds, count=1)
        async def timer() -> None:
            pass

        @timer.after_loop
        async def ring() -> None:
            if not timer.is_being_cancelled():
                callback()

        task = timer.start()

        def cancel() -> None:
            task.cancel()

        return cancel
