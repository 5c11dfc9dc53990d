"""From a typed right answer to its announcement, while a class types wrong guesses."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from random import Random
from typing import NamedTuple

from benchmarks import baselines
from benchmarks.seeding import wrong_guess
from benchmarks.sizes import Figures, Sizes, latencies, require
from benchmarks.testbed import Testbed, running, students
from bot.engine.dealing import deal
from bot.services.words.builtin_lists import DEFAULT_LIST, builtin_deck
from tests.standin import Channel, User

_LATENCY = 0.05
_SECONDS_BETWEEN_GUESSES = 2
_SECONDS_BETWEEN_WINS = (2.5, 4.5)
_PATIENCE_SECONDS = 120
_DIFFERENT_GUESSES = 31  # shares no factor with a class of 30, so that no student repeats one
_ANNOUNCEMENT = "got it!"  # The bot's words and the baselines' alike.


class _Win(NamedTuple):
    seconds: float
    has_pictures: bool


def _words(testbed: Testbed, channel: Channel) -> Iterator[str]:
    if testbed.baseline:
        yield from repeat(baselines.ANSWER)
    game = testbed.games[channel]
    round_, drawn = game.round, game.drawn
    while True:
        yield round_.entry.word
        following = deal(game.rules, builtin_deck(DEFAULT_LIST), game.seed, drawn, round_.number + 1)
        assert following.round, "The list has run out"
        round_, drawn = following.round, following.drawn


class _Class:
    def __init__(self, testbed: Testbed, channel: Channel, people: Sequence[User]) -> None:
        self._discord = testbed.discord
        self._channel = channel
        self._people = people
        # One who has guessed every 2 s is at the limit of 5 guesses in 10 s, so the winner is someone else.
        self._winner = User("Winner")
        self._words = _words(testbed, channel)
        self._word = next(self._words)

    async def type_wrong_guesses(self, total: float = float("inf")) -> None:
        began = time.perf_counter()
        for number in count(1):
            self._discord.say(
                self._people[number % len(self._people)],
                self._channel,
                wrong_guess(self._word, number % _DIFFERENT_GUESSES),
            )
            if number >= total:
                return
            due = began + number * _SECONDS_BETWEEN_GUESSES / len(self._people)
            await asyncio.sleep(due - time.perf_counter())

    async def win(self) -> _Win:
        said = self._discord.say(self._winner, self._channel, self._word).message
        announced = await self._channel.wait_for(_ANNOUNCEMENT, after=said, timeout=_PATIENCE_SECONDS)
        self._word = next(self._words)
        return _Win(announced.at - said.at, bool(announced.files))

    async def lesson(self, seconds: float, rng: Random) -> list[_Win]:
        ends = time.perf_counter() + seconds
        await asyncio.sleep(rng.random())
        typing = asyncio.create_task(self.type_wrong_guesses())
        waits: list[_Win] = []
        try:
            while time.perf_counter() + (pause := rng.uniform(*_SECONDS_BETWEEN_WINS)) < ends or not waits:
                await asyncio.sleep(pause)
                waits.append(await self.win())
        finally:
            typing.cancel()
        return waits


async def _lessons(testbed: Testbed, people: Sequence[User], seconds: float, first_seed: int) -> list[_Win]:
    lessons = (
        _Class(testbed, channel, people).lesson(seconds, Random(seed))
        for seed, channel in enumerate(testbed.channels, first_seed)
    )
    return [wait for waits in await asyncio.gather(*lessons) for wait in waits]


async def _win_after_wrong_guesses(testbed: Testbed, people: Sequence[User], wrong_guesses: int) -> float:
    """The class stops at the win: under steady guessing this baseline falls further behind for ever."""
    class_ = _Class(testbed, testbed.channels[0], people)
    await class_.type_wrong_guesses(wrong_guesses)
    return (await class_.win()).seconds


async def classroom(sizes: Sizes) -> Figures:
    people = students(sizes.students)
    # A server each, or a word that is open in one class would be passed over where `_words` expects it.
    bot, floor = (
        Testbed(sizes.classes, name, latency=_LATENCY, channels_a_server=1) for name in (None, "floor")
    )
    reply_all = Testbed(1, "reply_all", latency=_LATENCY)
    async with running(floor, reply_all, bot):
        waits, floor_waits, reply_all_wait = await asyncio.gather(
            _lessons(bot, people, sizes.class_seconds, 0),
            _lessons(floor, people, sizes.class_seconds, sizes.classes),
            _win_after_wrong_guesses(reply_all, people, sizes.wrong_guesses_before_reply_all_win),
        )
        won, wrong = (bot.count(f"attempts WHERE outcome = '{outcome}'") for outcome in ("right", "wrong"))
    require(won == len(waits), f"{len(waits)} wins were announced, but {won} were stored")
    require(wrong, "No wrong guess was stored")
    figures = latencies("class_win", [each.seconds for each in waits])
    figures |= latencies("floor_class_win", [each.seconds for each in floor_waits])
    with_pictures = sum(each.has_pictures for each in waits)
    # A game's first result may have none: the bot starts with the game running, and has drawn nothing ahead.
    require(with_pictures or len(waits) == sizes.classes, "No win was announced with pictures")
    return {
        "class_win_p99_vs_floor": figures["class_win_p99_ms"] / figures["floor_class_win_p99_ms"],
        "class_429s": bot.discord.rate_limited,
        "class_wrong_guesses_stored": wrong,
        "class_wins_with_pictures_percent": 100 * with_pictures / len(waits),
        **figures,
        "reply_all_win_ms": 1000 * reply_all_wait,
    }
