"""Slash guesses, each stored and answered: how many a second, and for how much CPU."""

import asyncio
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.arena import Arena, running, students
from benchmarks.seeding import wrong_guess
from benchmarks.sizes import Figures, Sizes, require
from tests.standin import Channel, User

# How many guesses are in flight, with the ending of the keys and the share of a full turn that is played.
_LOADS = ((100, "", 1.0), (10, "_10_in_flight", 0.3), (1, "_1_in_flight", 0.1))

WrongGuess = tuple[User, Channel, str]


class Pace(Struct, frozen=True):
    """How many moves a bot answered in a second, and its CPU time for each."""

    a_second: float
    cpu_us: float


def wrong_guesses(arena: Arena, people: Sequence[User]) -> Iterator[WrongGuess]:
    """Every game in a shuffled order, then every game again with the next player."""
    channels = Random(0).sample(arena.channels, len(arena.channels))
    for lap in count():
        for channel in channels:
            yield people[lap % len(people)], channel, wrong_guess(arena.word(channel), lap)


async def guess(arena: Arena, user: User, channel: Channel, word: str) -> float:
    """The seconds until the bot said that it was wrong."""
    answer = await arena.discord.slash(user, channel, "scramble guess", word=word)
    require(arena.wrong in answer.text, f"A wrong guess was answered with {answer.text!r}")
    return answer.seconds


async def _play(arena: Arena, guesses: Iterator[WrongGuess], in_flight: int) -> float:
    async def one_after_another() -> None:
        for each in guesses:
            await guess(arena, *each)

    began = time.perf_counter()
    await asyncio.gather(*(one_after_another() for _ in range(in_flight)))
    return time.perf_counter() - began


async def take_turns(
    sizes: Sizes, in_flight: int, guesses: Mapping[Arena, Iterator[WrongGuess]]
) -> list[Pace]:
    arenas = list(guesses)
    for arena in arenas:  # Opens the connections, and is not counted.
        await _play(arena, islice(guesses[arena], 2 * in_flight), in_flight)
    stored = {arena: arena.count("attempts") for arena in arenas if not arena.baseline}
    cpu = {arena: arena.bot.cpu_seconds for arena in arenas}
    seconds = dict.fromkeys(arenas, 0.0)
    for _ in range(sizes.turns):
        for arena in arenas:
            seconds[arena] += await _play(arena, islice(guesses[arena], sizes.moves_a_turn), in_flight)
    played = sizes.turns * sizes.moves_a_turn
    paces = [Pace(played / seconds[a], 1e6 * (a.bot.cpu_seconds - cpu[a]) / played) for a in arenas]
    for arena, before in stored.items():
        added = arena.count("attempts") - before
        require(added == played, f"{played} guesses were answered, but {added} were stored")
    return paces


async def moves(sizes: Sizes) -> Figures:
    floor, bot = Arena(sizes.busy_games, "floor"), Arena(sizes.busy_games)
    guesses = {arena: wrong_guesses(arena, students(sizes.students)) for arena in (floor, bot)}
    figures: Figures = {}
    async with running(bot):
        card = await _reply_to(bot, next(guesses[bot]))
        floor.bot.env["WRONG_CARD"], floor.wrong = json.dumps(card), bot.wrong
        async with running(floor):
            require(await _reply_to(floor, next(guesses[floor])) == card, "The floor sends another reply")
            for in_flight, ending, share in _LOADS:
                turn = replace(sizes, moves_a_turn=round(share * sizes.moves_a_turn))
                theirs, ours = await take_turns(turn, min(in_flight, sizes.busy_games), guesses)
                figures |= {name + ending: figure for name, figure in _compared(ours, theirs).items()}
    return figures


async def _reply_to(arena: Arena, wrong: WrongGuess) -> object:
    user, channel, word = wrong
    answer = await arena.discord.slash(user, channel, "scramble guess", word=word)
    return answer.message and answer.message.components


def _compared(bot: Pace, floor: Pace) -> Figures:
    return {
        "moves_vs_floor": bot.a_second / floor.a_second,
        "moves_a_second": bot.a_second,
        "floor_moves_a_second": floor.a_second,
        "move_cpu_us": bot.cpu_us,
        "floor_move_cpu_us": floor.cpu_us,
    }
