"""A match before it is played: its creation, and the classes that enter it."""

import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Protocol

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from bot.engine.dealing import deal
from bot.engine.lists.deck import Deck
from bot.engine.modes import all_modes, default_mode
from bot.errors import UserError
from bot.features.matches import queries
from bot.features.matches.match import Match
from bot.language import Phrase
from bot.services.container import Services
from bot.services.heavy import in_thread
from bot.services.session import new_id
from bot.services.words.lists import MAX_NAME, WordList, clean_name, name_key

_MOST_CLASSES = 25
_MOST_OPEN = 25


class _Homework(Protocol):
    @property
    def channel_id(self) -> int: ...

    @property
    def due(self) -> float: ...


_FindHomework = Callable[[int, str], Awaitable[Sequence[_Homework]]]  # given a server and a list's name


class Entered(msgspec.Struct, frozen=True):
    """A class in a match: how many students have joined, and the message that was posted as its lobby."""

    joined: int
    lobby_id: int | None


class Lobby:
    """Creates matches, and enters classes."""

    def __init__(self, services: Services, open_homework: _FindHomework) -> None:
        self._open_homework = open_homework
        self._services = services
        self._database = services.database
        services.closed_lists.queries.append(_closed_by_matches)

    async def create(
        self,
        guild_id: int,
        name: str,
        words: WordList,
        mode: str | None,
        rounds: int,
        seconds: int,
        due: float | None,
    ) -> Match:
        name = clean_name(name)
        match = Match(
            id=new_id(),
            guild_id=guild_id,
            key=name_key(name),
            name=name,
            list_name=words.name,
            deck_id=words.deck.id,
            mode=mode or default_mode(words.deck),
            rounds=rounds,
            seconds=seconds,
            speed_bonus=self._services.guilds[guild_id].speed_bonus,
            seed=new_id(),
            due=due,
            status="lobby",
            created_at=self._services.now(),
            part=words.part,
            closes_list=_is_own_answer_key(words),
            season=self._services.guilds[guild_id].season,
        )
        match = replace(match, rounds=await in_thread(match.rounds, _playable_rounds, match, words.deck))

        def store(connection: Connection) -> None:
            others = queries.open_matches(connection, guild_id)
            if any(other.key == match.key for other in others):
                raise UserError(
                    f'A match called "{name}" is open already. Pick another name, or /match cancel it.'
                )
            if len(others) >= _MOST_OPEN:
                raise UserError(
                    f"This server has {_MOST_OPEN} open matches. End one with /match cancel first."
                )
            words.deck.store(connection)
            queries.add(connection, msgspec.structs.asdict(match))

        await self._database.write(store)
        if match.closes_list:
            await self._services.closed_lists.stop_students_games(guild_id, words.name)
        return match

    async def homework_with_answers(self, guild_id: int, words: WordList) -> list[tuple[int, float]]:
        """Find the open homework that would show a match's answers, each as its channel and its due time."""
        found = await self._open_homework(guild_id, words.name) if _is_own_answer_key(words) else ()
        return [(each.channel_id, each.due) for each in found]

    async def names(self, guild_id: int, *, only_open: bool) -> list[str]:
        return await self._database.read(queries.names, guild_id, only_open=only_open)

    async def named(self, guild_id: int, name: str) -> Match:
        if match := await self._database.read(queries.by_key, guild_id, name_key(name)):
            return match
        raise UserError(
            f'There is no match called "{name[:MAX_NAME]}". Pick one as you type, or use /match create.'
        )

    async def get(self, guild_id: int, match_id: int) -> Match:
        match = await self._database.read(queries.by_id, match_id)
        if match is None or match.guild_id != guild_id:
            raise UserError("That match has been erased. /match create makes another.")
        return match

    async def open_in(self, guild_id: int) -> list[Match]:
        """Find a server's open matches, the newest first."""
        return await self._database.read(queries.open_matches, guild_id)

    async def free_name(self, guild_id: int, list_name: str) -> str:
        """Make up a name that no recent match has, so that reports tell them apart.

        Students of any language read it, so it has no word but the list's name.
        """
        taken = set(map(name_key, await self.names(guild_id, only_open=False)))
        endings = (f" #{number}" for number in itertools.count(1))
        names = (list_name[: MAX_NAME - len(ending)] + ending for ending in endings)
        return next(name for name in names if name_key(name) not in taken)

    async def class_names(self, match_id: int) -> list[str]:
        return [each.name for each in await self._database.read(queries.classes, match_id)]

    async def add_class(self, match_id: int, channel_id: int, name: str) -> Entered:
        """Enter a class in a match. One that is in already stays as it is."""

        def store(connection: Connection) -> Entered:
            match = require_open(connection, match_id)
            lobbies = {each.channel_id: each.lobby_id for each in queries.classes(connection, match_id)}
            if channel_id not in lobbies:
                if match.is_live and match.status != "lobby":
                    raise UserError(
                        "That match has started, so no more classes can join. /match create makes another."
                    )
                if len(lobbies) >= _MOST_CLASSES:
                    raise UserError(
                        f"A match takes at most {_MOST_CLASSES} classes. Create a second one for the rest."
                    )
                queries.add_class(connection, match.guild_id, match_id, channel_id, name)
            joined = queries.roster_sizes(connection, match_id)[channel_id]
            return Entered(joined, lobbies.get(channel_id))

        return await self._database.write(store)

    async def lobby_posted(self, match_id: int, channel_id: int, message_id: int) -> None:
        await self._database.write(queries.change_class, match_id, channel_id, lobby_id=message_id)


def require_open(connection: Connection, match_id: int) -> Match:
    match = queries.by_id(connection, match_id)
    if match is None or not match.is_open:
        raise UserError(Phrase("That match is over. A teacher can make another with /match create."))
    return match


def _is_own_answer_key(words: WordList) -> bool:
    """Tell whether any game on the list would show the match's very puzzles, so that a match must close it."""
    return words.deck.kind == "pairs"


def _closed_by_matches(connection: Connection, guild_id: int) -> Iterator[tuple[str, Phrase]]:
    for list_name, name in queries.lists_closed(connection, guild_id):
        cause = Phrase(
            'The list "{list}" is closed until the match "{name}" has ended. Pick another list.',
            list=list_name,
            name=name,
        )
        yield list_name, cause


def _playable_rounds(match: Match, deck: Deck) -> int:
    """Count the words that the match can deal. The lobby says how many, so a short list must shorten it."""
    drawn = 0
    for number in range(match.rounds):
        dealt = deal(match.rules, deck, match.seed, drawn, number + 1)
        if dealt.round is None:
            if number == 0:
                raise all_modes()[match.mode].why_unplayable(deck)
            return number
        drawn = dealt.drawn
    return match.rounds
