"""Games stored through the real services before the bot starts: it would post only 45 puzzles a second."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import cache
from random import Random
from string import ascii_lowercase

from bot.engine import moves
from bot.engine.cells import Verdict
from bot.engine.lists.entries import Entry
from bot.engine.state import Player, Rules
from bot.services.container import Services
from bot.services.session import NewGame, Origin, Session
from bot.services.shards import Shards
from bot.services.words.builtin_lists import DEFAULT_LIST, builtin_deck
from tests.standin import User
from tests.standin.model import snowflake

RACE = Rules("meanings", rounds=100, ranked="always")
TEACHER = Player(1, "Teacher", teacher=True)


class ManualClock:
    """A clock that stands at the time it was made until `advance` moves it."""

    def __init__(self) -> None:
        self._now = time.time()
        self._calls: dict[object, tuple[float, Callable[[], None]]] = {}

    def now(self) -> float:
        return self._now

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        key = object()
        self._calls[key] = (self._now + seconds, callback)

        def cancel() -> None:
            self._calls.pop(key, None)

        return cancel

    def advance(self, seconds: float) -> None:
        self._now += seconds
        for key in [key for key, (due, _) in self._calls.items() if due <= self._now]:
            if call := self._calls.pop(key, None):
                call[1]()


@asynccontextmanager
async def services_on(database_url: str, clock: ManualClock) -> AsyncIterator[Services]:
    services = Services(database_url, clock, Shards())
    try:
        await services.open()
        await services.sessions.resume(0)
        yield services
        await services.wind_down()
    finally:
        services.database.close()


def player(user: User) -> Player:
    return Player(user.id, user.name)


@cache
def wrong_guess(word: str, variant: int = 0) -> str:
    """The word's letters in another order, which the bot takes for a guess even in chat. It is no near miss."""
    rng, deck = Random(variant), builtin_deck(DEFAULT_LIST)
    while True:
        guess = "".join(rng.sample(word, len(word)))
        if deck.judge(Entry(word), guess) is Verdict.WRONG and not deck.knows(guess):
            return guess


def made_up_words(count: int, rng: Random) -> list[str]:
    words: dict[str, None] = {}
    while len(words) < count:
        words["".join(rng.choices(ascii_lowercase, k=rng.randint(5, 11)))] = None
    return list(words)


def new_games(places: Iterable[tuple[int, int]], rules: Rules, first_seed: int = 0) -> list[NewGame]:
    deck = builtin_deck(DEFAULT_LIST)
    return [
        NewGame(Origin(guild_id, channel_id, DEFAULT_LIST), rules, deck, TEACHER, seed)
        for seed, (guild_id, channel_id) in enumerate(places, first_seed)
    ]


async def deliver(services: Services, sessions: Sequence[Session]) -> None:
    """Store that each game's latest message has been posted."""
    await asyncio.gather(
        *(services.sessions.submit(each, moves.Delivered(each.game.scene, snowflake())) for each in sessions)
    )


async def store_games(database_url: str, places: Iterable[tuple[int, int]]) -> list[Session]:
    """Store a race for each (server, channel), with its puzzle delivered."""
    async with services_on(database_url, ManualClock()) as services:
        sessions = await services.sessions.start(*new_games(places, RACE))
        await deliver(services, sessions)
    return sessions
