"""One bot in its own process, with a stand-in Discord to itself and a running game in every channel."""

import asyncio
import gc
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing

from benchmarks import baselines
from benchmarks.seeding import RACE, store_games
from bot.config import NAMES
from bot.engine.modes import all_modes
from bot.engine.state import Game, Rules
from tests.standin import BotProcess, Channel, StandIn, User

_CHANNELS_A_SERVER = 10
_IDLE_CPU_SECONDS = 0.015
# The host's own settings, such as a port for metrics, are not for these processes.
OWN_SETTINGS = {name: None for name in NAMES if name not in ("DISCORD_TOKEN", "DATABASE_URL")}


def students(count: int) -> list[User]:
    return [User(f"Student {number}") for number in range(1, count + 1)]


class Testbed:
    """A bot to measure, with its stand-in Discord. With no `baseline`, it is the unmodified `python -m bot run`."""

    def __init__(
        self,
        games: int,
        baseline: str | None = None,
        *,
        rules: Rules = RACE,
        channels_a_server: int = _CHANNELS_A_SERVER,
        wrong_guessers: Sequence[User] = (),
        latency: float = 0.0,
    ) -> None:
        self.baseline = baseline
        self.discord = StandIn(latency=latency, validate=False, history=False)
        self.guilds = [self.discord.guild() for _ in range(0, games, channels_a_server)]
        self.channels = [
            self.discord.channel(self.guilds[number // channels_a_server], baselines.GAME_CHANNEL)
            for number in range(games)
        ]
        self.games: dict[Channel, Game] = {}  # as they were stored
        self.wrong = baselines.WRONG if baseline else all_modes()[rules.mode].wrong
        self._rules = rules
        self._wrong_guessers = wrong_guessers
        arguments = ("-m", "benchmarks.baselines", baseline) if baseline else ()
        self.bot = BotProcess(self.discord, *arguments, env=OWN_SETTINGS)
        self.database_url = str(self.bot.env["DATABASE_URL"])

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(channel.guild.id if channel.guild else 0, channel.id) for channel in self.channels]

    def word(self, channel: Channel) -> str:
        return baselines.ANSWER if self.baseline else self.games[channel].round.entry.word

    def count(self, rows: str) -> int:
        """Rows in the bot's database, such as "attempts WHERE outcome = 'wrong'"."""
        with closing(sqlite3.connect(self.bot.folder / "scramble.db")) as connection:
            return int(connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    async def _seed(self) -> None:
        if not self.baseline:
            sessions = await store_games(self.database_url, self.places, self._rules, self._wrong_guessers)
            self.games = {channel: each.game for channel, each in zip(self.channels, sessions, strict=True)}

    async def _start(self, stack: AsyncExitStack) -> None:
        await stack.enter_async_context(self.discord)
        await stack.enter_async_context(self.bot)
        if not self.baseline:
            await self.bot.wait_for_log("Ready as")
        while True:
            before = self.bot.cpu_seconds
            await asyncio.sleep(0.15)
            if self.bot.cpu_seconds - before < _IDLE_CPU_SECONDS:
                return


@asynccontextmanager
async def running(*testbeds: Testbed) -> AsyncIterator[None]:
    """Start the bots side by side, and wait until all are idle."""
    async with AsyncExitStack() as stack:
        # A pass of the collector over the stand-ins' worlds would be timed as the bot's delay.
        gc.disable()
        stack.callback(gc.enable)
        async with asyncio.TaskGroup() as starts:
            for testbed in testbeds:
                await testbed._seed()  # One at a time: Alembic keeps its state in a global.
                starts.create_task(testbed._start(stack))
        gc.freeze()
        gc.enable()
        stack.callback(gc.unfreeze)
        yield
