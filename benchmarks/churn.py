"""Memory over many finished games.

The real process posts 45 messages a second, which would take too long. So a child process wires the real
services, scenes and senders together on a clock that runs fast, and posts one message in 100 to the stand-in.
"""

import asyncio
import json
import os
import sys
from itertools import count, cycle, islice
from typing import Any

import discord
import psutil
from msgspec.structs import replace

from benchmarks.seeding import RACE, ManualClock, new_games, services_on, wrong_guess
from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import Testbed
from bot.discord_internals import use_api
from bot.engine import moves
from bot.engine.modes import all_modes
from bot.engine.state import Player
from bot.services.container import Services
from bot.services.session import NewGame
from bot.ui.cards.scenes import Scenes
from bot.ui.languages import Languages
from bot.ui.posting.announcer import Announcer
from bot.ui.posting.game_messages import GameMessages
from bot.ui.posting.live_updates import LiveUpdates
from bot.ui.posting.sender import Sender
from bot.ui.refusals import Refusals
from cogs.meanings import Meanings
from tests.standin import BotProcess

_CHANNELS = 1000
_AT_ONCE = 200
_ONE_POSTED_IN = 100
_SECONDS_A_STEP = 30
_UNTIL_GAMES_ARE_LET_GO = 20 * 60
_SAMPLES = 10
_PATIENCE_SECONDS = 900
_RULES = replace(RACE, rounds=1)
_ids = count(2)


class _SamplingSender(Sender):
    _sent = count()

    async def send(self, channel_id: int, content: str | None = None, **parts: Any) -> Any:
        if next(self._sent) % _ONE_POSTED_IN:
            return discord.Object(next(_ids))
        return await super().send(channel_id, content, **parts)

    async def edit(self, channel_id: int, message_id: int, **parts: Any) -> Any:
        """Most of the messages were never posted."""


async def _play_through(
    services: Services, live_updates: LiveUpdates, clock: ManualClock, games: list[NewGame]
) -> None:
    """A puzzle, a wrong guess and its feedback, a win and its result, always with new players."""
    sessions = await services.sessions.start(*games)
    await services.tasks.finish(_PATIENCE_SECONDS)
    clock.advance(_SECONDS_A_STEP)
    guesses = []
    for session in sessions:
        word = session.game.round.entry.word
        loser, winner = (Player(number, f"Student {number}") for number in islice(_ids, 2))
        live_updates.note(session, loser.name, all_modes()[_RULES.mode].wrong)
        for move in (moves.Guess(wrong_guess(word), player=loser), moves.Guess(word, player=winner)):
            guesses.append(services.sessions.play(session, move, next(_ids)))
    await asyncio.gather(*guesses)
    await services.tasks.finish(_PATIENCE_SECONDS)
    clock.advance(_SECONDS_A_STEP)


async def _child(total: int, places: list[tuple[int, int]]) -> None:
    use_api(os.environ["DISCORD_API_URL"])
    clock, turns, samples = ManualClock(), cycle(places), []
    async with (
        discord.Client(intents=discord.Intents.none()) as client,
        services_on(os.environ["DATABASE_URL"], clock) as services,
    ):
        await client.login(os.environ["DISCORD_TOKEN"])
        scenes, sender = Scenes(services.now), _SamplingSender(client, services.deadlines)
        scenes.styles[_RULES.mode] = Meanings  # type: ignore[assignment]  # A public scene needs no instance.
        languages = Languages(client, services.guilds)
        messages = GameMessages(sender, scenes, services.tasks, languages)
        live_updates = LiveUpdates(services, sender, messages, languages)
        services.sessions.listeners += [
            Announcer(services, messages, Refusals(sender, languages)).session_changed,
            live_updates.session_changed,
        ]
        played = 0
        for sample in range(1, _SAMPLES + 1):
            while size := min(_AT_ONCE, total * sample // _SAMPLES - played):
                await _play_through(
                    services, live_updates, clock, new_games(islice(turns, size), _RULES, played)
                )
                played += size
            clock.advance(_UNTIL_GAMES_ARE_LET_GO)
            await services.tasks.finish(_PATIENCE_SECONDS)
            samples.append(psutil.Process().memory_info().rss)
    print(json.dumps(samples))


async def churn(sizes: Sizes) -> Figures:
    total, testbed = sizes.finished_games, Testbed(_CHANNELS)
    testbed.discord.limits = False
    testbed.bot = BotProcess(
        testbed.discord, "-m", __name__, str(total), stdin=json.dumps(testbed.places), wait=False
    )
    async with testbed.discord, testbed.bot:
        require(await testbed.bot.wait(_PATIENCE_SECONDS) == 0, "The games were not played to their end")
        finished = testbed.count("games WHERE ended_at IS NOT NULL") - testbed.count("running_games")
        require(finished == total, f"{finished} of {total} games finished")
        posted = testbed.discord.rest.counts["create_message"]
        require(posted >= 2 * total // _ONE_POSTED_IN, "Some messages were not posted")
        samples = json.loads(testbed.bot.logs.splitlines()[-1])
    return {
        "finished_games": total,
        "mb_after_a_tenth_of_finished_games": samples[0] / 1e6,
        "mb_after_half_of_finished_games": samples[_SAMPLES // 2 - 1] / 1e6,
        "mb_after_all_finished_games": samples[-1] / 1e6,
    }


if __name__ == "__main__":
    asyncio.run(_child(int(sys.argv[1]), json.load(sys.stdin)))
