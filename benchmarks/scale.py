"""What many running games cost: for chat, for a move, and in memory."""

from msgspec.structs import replace

from benchmarks.chat import chat
from benchmarks.moves import take_turns, wrong_guesses
from benchmarks.seeding import RACE
from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import Testbed, running, students

# Ten games could not take thousands of guesses under the limit of 5 in 10 seconds, so both sides lift it.
_UNLIMITED = replace(RACE, limit_bursts=False)


async def scale(sizes: Sizes) -> Figures:
    (player,) = students(1)
    many, few = (
        Testbed(games, rules=_UNLIMITED, wrong_guessers=[player] * sizes.guesses_stored_first)
        for games in (sizes.many_games, sizes.few_games)
    )
    floor, wait_for = (Testbed(sizes.many_games, name) for name in ("floor", "wait_for"))
    async with running(floor, wait_for, many, few):
        guesses = {testbed: wrong_guesses(testbed, [player]) for testbed in (many, few)}
        with_many, with_few = await take_turns(sizes, sizes.few_games, guesses)
        memory = _kb_per_game(many, few)
        return {
            **await chat(sizes, many, floor, wait_for),
            "move_cost_10000_vs_10": with_many.cpu_us / with_few.cpu_us,
            "move_cpu_us_many_games": with_many.cpu_us,
            "move_cpu_us_few_games": with_few.cpu_us,
            "kb_per_game": memory,
        }


async def full_games(sizes: Sizes) -> Figures:
    """Memory when a whole class has tried the word in every game."""
    people = students(sizes.students)
    many, few = (Testbed(games, wrong_guessers=people) for games in (sizes.busy_games, sizes.few_games))
    async with running(few, many):
        return {"kb_per_full_class_game": _kb_per_game(many, few)}


def _kb_per_game(many: Testbed, few: Testbed) -> float:
    require(many.count("running_games") == len(many.channels), "Some games have ended")
    return (many.bot.rss_bytes - few.bot.rss_bytes) / (len(many.channels) - len(few.channels)) / 1000
