"""The CPU that a chat message costs in a channel with a game."""

from collections.abc import Iterator
from random import Random

from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import Testbed, running, students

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


async def chat(sizes: Sizes) -> Figures:
    """Let the bot and the floor hear the same messages. None is left out, even if the bot answers it."""
    rng, people = Random(0), students(sizes.students)
    chatter = _chatter(rng)
    floor, bot = testbeds = Testbed(sizes.chat_games, floor=True), Testbed(sizes.chat_games)
    async with running(floor, bot):
        began = {testbed: testbed.bot.cpu_seconds for testbed in testbeds}
        for _ in range(sizes.turns):
            messages = [(rng.randrange(sizes.chat_games), next(chatter)) for _ in range(sizes.chat_a_turn)]
            for testbed in testbeds:
                for place, text in messages:
                    testbed.discord.say(rng.choice(people), testbed.channels[place], text)
                await testbed.discord.gateway.caught_up()
        said = sizes.turns * sizes.chat_a_turn
        cost = {testbed: 1e6 * (testbed.bot.cpu_seconds - began[testbed]) / said for testbed in testbeds}
        require(cost[floor], "Too little chat to time")
        # A bot that had stopped listening would cost little too.
        won = await bot.discord.say(people[0], bot.channels[0], bot.word(bot.channels[0]))
        require("got it" in won.text, f"A right answer among the chat was answered with {won.text!r}")
    return {
        "chat_cost_vs_floor": cost[bot] / cost[floor],
        "chat_cpu_us": cost[bot],
        "floor_chat_cpu_us": cost[floor],
    }
