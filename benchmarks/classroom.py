"""From a typed right answer to its announcement, while a class types wrong guesses."""

import asyncio
import base64
import json
import time
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from random import Random
from typing import NamedTuple

from benchmarks.floor import ANSWER, WIN
from benchmarks.seeding import wrong_guess
from benchmarks.sizes import Figures, Sizes, latencies, require
from benchmarks.testbed import LATENCY, Testbed, running, students
from bot.engine.dealing import deal
from bot.services.words.builtin_lists import DEFAULT_LIST, builtin_deck
from tests.standin import Channel, Message, User

_SECONDS_BETWEEN_GUESSES = 2
_SECONDS_BETWEEN_WINS = (2.5, 4.5)
_PATIENCE_SECONDS = 120
_DIFFERENT_GUESSES = 31  # shares no factor with a class of 30, so that no student repeats one


class _Win(NamedTuple):
    seconds: float
    has_pictures: bool


def _words(testbed: Testbed, channel: Channel) -> Iterator[str]:
    if testbed.is_floor:
        yield from repeat(ANSWER)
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

    async def type_wrong_guesses(self) -> None:
        began = time.perf_counter()
        for number in count(1):
            self._discord.say(
                self._people[number % len(self._people)],
                self._channel,
                wrong_guess(self._word, number % _DIFFERENT_GUESSES),
            )
            due = began + number * _SECONDS_BETWEEN_GUESSES / len(self._people)
            await asyncio.sleep(due - time.perf_counter())

    async def win(self) -> _Win:
        said = self._discord.say(self._winner, self._channel, self._word).message
        announced = await self._channel.wait_for(WIN, after=said, timeout=_PATIENCE_SECONDS)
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


async def _lessons(classes: Sequence[_Class], seconds: float, first_seed: int) -> list[_Win]:
    lessons = (each.lesson(seconds, Random(seed)) for seed, each in enumerate(classes, first_seed))
    return [win for wins in await asyncio.gather(*lessons) for win in wins]


async def _warm_up(testbed: Testbed, people: Sequence[User]) -> tuple[list[_Class], Message]:
    """Win once in each class, untimed, and return one announcement when it has both its pictures.

    The bot starts with its games running, so unlike in a lesson it has drawn nothing ahead of that win.
    """
    classes = [_Class(testbed, channel, people) for channel in testbed.channels]
    pictured = [channel.wait_for(lambda message: len(message.files) == 2) for channel in testbed.channels]
    await asyncio.gather(*(each.win() for each in classes))
    return classes, (await asyncio.gather(*pictured))[0]


async def classroom(sizes: Sizes) -> Figures:
    people = students(sizes.students)
    bot, floor = (Testbed(sizes.races, floor=is_floor, latency=LATENCY) for is_floor in (False, True))
    async with running(bot):
        classes, card = await _warm_up(bot, people)
        files = {each.name: base64.b64encode(each.data).decode() for each in card.files}
        floor.bot.env |= {"WIN_CARD": json.dumps(card.components), "WIN_FILES": json.dumps(files)}
        sent = card.components, card.files
        async with running(floor):
            floor_classes, copy = await _warm_up(floor, people)
            require((copy.components, copy.files) == sent, "The floor sends another announcement")
            wins, floor_wins = await asyncio.gather(
                _lessons(classes, sizes.race_seconds, 0),
                _lessons(floor_classes, sizes.race_seconds, sizes.races),
            )
        won, wrong = (bot.count(f"attempts WHERE outcome = '{outcome}'") for outcome in ("right", "wrong"))
    require(
        won == sizes.races + len(wins), f"{sizes.races + len(wins)} wins were announced, but {won} stored"
    )
    require(wrong, "No wrong guess was stored")
    figures = latencies("class_win", [each.seconds for each in wins])
    figures |= latencies("floor_class_win", [each.seconds for each in floor_wins])
    return {
        "class_win_p99_vs_floor": figures["class_win_p99_ms"] / figures["floor_class_win_p99_ms"],
        "class_429s": bot.discord.rate_limited,
        "class_wins_with_pictures_percent": 100 * sum(each.has_pictures for each in wins) / len(wins),
        **figures,
    }
