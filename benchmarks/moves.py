"""Slash guesses, each stored and answered: how many a second, and for how much CPU."""

import asyncio
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.seeding import wrong_guess
from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import Testbed, running, students
from tests.standin import Channel, User

# How many guesses are in flight, with the ending of the keys and the part of a full turn that is played.
_LOADS = ((100, "", 1.0), (1, "_1_in_flight", 0.1))

WrongGuess = tuple[User, Channel, str]


class Pace(Struct, frozen=True):
    """How many moves a bot answered in a second, and its CPU time for each."""

    a_second: float
    cpu_us: float


def wrong_guesses(testbed: Testbed, people: Sequence[User]) -> Iterator[WrongGuess]:
    """Every game in a shuffled order, then every game again with the next player."""
    channels = Random(0).sample(testbed.channels, len(testbed.channels))
    for lap in count():
        for channel in channels:
            yield people[lap % len(people)], channel, wrong_guess(testbed.word(channel), lap)


async def guess(testbed: Testbed, user: User, channel: Channel, word: str) -> float:
    """Send a wrong guess, and return the seconds until the bot said so."""
    answer = await testbed.discord.slash(user, channel, "scramble guess", word=word)
    require(testbed.wrong in answer.text, f"A wrong guess was answered with {answer.text!r}")
    return answer.seconds


async def _play(testbed: Testbed, guesses: Iterator[WrongGuess], in_flight: int) -> float:
    async def one_after_another() -> None:
        for each in guesses:
            await guess(testbed, *each)

    began = time.perf_counter()
    await asyncio.gather(*(one_after_another() for _ in range(in_flight)))
    return time.perf_counter() - began


async def _take_turns(
    sizes: Sizes, in_flight: int, guesses: Mapping[Testbed, Iterator[WrongGuess]]
) -> list[Pace]:
    testbeds = list(guesses)
    for testbed in testbeds:  # Opens the connections, and is not counted.
        await _play(testbed, islice(guesses[testbed], 2 * in_flight), in_flight)
    stored = {testbed: testbed.count("attempts") for testbed in testbeds if not testbed.is_floor}
    cpu = {testbed: testbed.bot.cpu_seconds for testbed in testbeds}
    seconds = dict.fromkeys(testbeds, 0.0)
    for _ in range(sizes.turns):
        for testbed in testbeds:
            seconds[testbed] += await _play(testbed, islice(guesses[testbed], sizes.moves_a_turn), in_flight)
    played = sizes.turns * sizes.moves_a_turn
    paces = [Pace(played / seconds[a], 1e6 * (a.bot.cpu_seconds - cpu[a]) / played) for a in testbeds]
    for testbed, before in stored.items():
        added = testbed.count("attempts") - before
        require(added == played, f"{played} guesses were answered, but {added} were stored")
    return paces


async def moves(sizes: Sizes) -> Figures:
    floor, bot = Testbed(sizes.busy_games, floor=True), Testbed(sizes.busy_games)
    guesses = {testbed: wrong_guesses(testbed, students(sizes.students)) for testbed in (floor, bot)}
    figures: Figures = {}
    async with running(bot):
        card = await _reply_to(bot, next(guesses[bot]))
        floor.bot.env["WRONG_CARD"], floor.wrong = json.dumps(card), bot.wrong
        async with running(floor):
            require(await _reply_to(floor, next(guesses[floor])) == card, "The floor sends another reply")
            for in_flight, ending, part in _LOADS:
                turn = replace(sizes, moves_a_turn=round(part * sizes.moves_a_turn))
                theirs, ours = await _take_turns(turn, min(in_flight, sizes.busy_games), guesses)
                figures |= {name + ending: figure for name, figure in _compared(ours, theirs).items()}
    return figures


async def _reply_to(testbed: Testbed, wrong: WrongGuess) -> object:
    user, channel, word = wrong
    answer = await testbed.discord.slash(user, channel, "scramble guess", word=word)
    return answer.message and answer.message.components


def _compared(bot: Pace, floor: Pace) -> Figures:
    return {
        "moves_vs_floor": bot.a_second / floor.a_second,
        "moves_a_second": bot.a_second,
        "floor_moves_a_second": floor.a_second,
        "move_cpu_us": bot.cpu_us,
        "floor_move_cpu_us": floor.cpu_us,
    }
