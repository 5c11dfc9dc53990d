"""The CPU that a chat message costs in a channel with a game."""

from collections.abc import Iterator
from random import Random

from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import Testbed, students

# Model-written. A message is one to eight of these, and most are one or two.
_PHRASES = (
    *("lol", "ok", "what", "same", "brb", "no way", "thanks", "hello", "wait", "gg", "nice one", "me too"),
    *("this is hard", "so close!", "who's winning?", "I give up", "one sec", "hahaha", "good morning"),
    "is the test on Friday or next week?",
    "can someone send the page number",
    "my phone is on 4% so I might disappear",
    "Miss, do we have to finish this at home?",
    "I had that one but I typed it too slowly",
    "we did these words last term and I still can't spell them",
    "https://example.org/class/notes?week=12",
    *("😂", "👍👍", "that was fast 🔥", "it’s not fair", "¿qué página es?", "не знаю", "わからない", "شكرا"),
)
_LENGTHS = (1, 1, 1, 1, 1, 1, 2, 2, 3, 8)


def _chatter(rng: Random) -> Iterator[str]:
    while True:
        yield " ".join(rng.choices(_PHRASES, k=rng.choice(_LENGTHS)))


async def chat(sizes: Sizes, bot: Testbed, floor: Testbed, wait_for: Testbed) -> Figures:
    """All three hear the same messages. None is left out, even if the bot answers it."""
    rng, people = Random(0), students(sizes.students)
    chatter = _chatter(rng)
    each_turn = {bot: sizes.chat_a_turn, floor: sizes.chat_a_turn, wait_for: sizes.wait_for_chat_a_turn}
    attempts = bot.count("attempts")
    began = {testbed: testbed.bot.cpu_seconds for testbed in each_turn}
    for _ in range(sizes.turns):
        messages = [(rng.randrange(len(bot.channels)), next(chatter)) for _ in range(sizes.chat_a_turn)]
        for testbed, count in each_turn.items():
            for place, text in messages[:count]:
                testbed.discord.say(rng.choice(people), testbed.channels[place], text)
            await testbed.discord.gateway.caught_up()
    cost = {
        testbed: 1e6 * (testbed.bot.cpu_seconds - began[testbed]) / (count * sizes.turns)
        for testbed, count in each_turn.items()
    }
    taken_for_guesses = bot.count("attempts") - attempts
    require(cost[floor], "Too little chat to time")
    return {
        "chat_cost_vs_floor": cost[bot] / cost[floor],
        "chat_cpu_us": cost[bot],
        "floor_chat_cpu_us": cost[floor],
        "wait_for_chat_cost_vs_floor": cost[wait_for] / cost[floor],
        "chat_taken_for_guesses_percent": 100 * taken_for_guesses / (sizes.turns * sizes.chat_a_turn),
    }
