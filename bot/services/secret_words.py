"""Keeps track of what is secret. `secrecy.py` has the rules.

A server's secrets are in the memory of the process that runs it, so a move there reads nothing. A DM may be
served by another process, which reads them from the database.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial

from msgspec import Struct
from sqlalchemy import Connection
from sqlalchemy.exc import NoResultFound

from bot.engine.moves import Recheck
from bot.engine.state import Phase, Rules
from bot.language import Phrase
from bot.services.damage import skipping_if_damaged
from bot.services.heavy import in_thread, own_work
from bot.services.secrecy import Claim, GameSecrets, KeptList, OpenWord, Secrets, ServerSecrets, answer_keys
from bot.services.session import GameKind, Origin, SavedGame, Session, decode
from bot.services.shards import Shards
from bot.services.timing.deadlines import Deadlines
from bot.services.words.decks import DamagedDeck, Decks
from bot.storage import games
from bot.storage.database import Database
from bot.storage.guilds import guilds_of

_MOST_LISTS_REMEMBERED = 64


class SecretList(Struct, frozen=True):
    """A list that a feature keeps secret from every game but those with this `parent_id`."""

    guild_id: int
    parent_id: int
    deck_id: str
    refusal: Phrase  # for whoever asks to play its words


class SecretWords:
    """The one place to ask whether a word may be dealt or shown."""

    def __init__(
        self,
        database: Database,
        decks: Decks,
        deadlines: Deadlines,
        shards: Shards,
        kinds: Mapping[str, GameKind],
        recheck: Callable[[list[int], Recheck], Awaitable[None]],
    ) -> None:
        """`recheck` makes the games with these ids withdraw a word that has become secret."""
        self._database = database
        self._decks = decks
        self._deadlines = deadlines
        self._shards = shards
        self._kinds = kinds
        self._recheck = recheck
        self._servers: defaultdict[int, ServerSecrets] = defaultdict(ServerSecrets)
        self._reloading: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._answers: dict[str, tuple[str, frozenset[str]]] = {}  # by deck, the one used last at the end
        # Each gives one feature's secret lists in some servers, or in all. Call `refresh` when they change.
        self.queries: list[Callable[[Connection, Collection[int] | None], Iterable[SecretList]]] = []

    def in_server(self, guild_id: int, *, lists_only: bool = False) -> Secrets:
        """What is secret from everyone in a server that this process runs."""
        return Secrets([self._servers[guild_id]], lists_only=lists_only)

    async def for_student(self, guild_id: int, user_id: int) -> Secrets:
        """In a DM, the secrets are those of every server that knows the student."""
        guild_ids = {guild_id} if guild_id else set(await self._database.read(guilds_of, user_id)) - {0}
        servers = [self._servers[each] for each in guild_ids if self._shards.owns(each)]
        if elsewhere := [each for each in guild_ids if not self._shards.owns(each)]:
            servers.append(await self._stored(elsewhere, user_id))
        return Secrets(servers, user_id)

    async def for_game(
        self, game_id: int, origin: Origin, rules: Rules, host_id: int, language: str
    ) -> GameSecrets:
        """In a server the answer stays up to date. In a DM it must be asked for before each move."""
        claim = self._claim(origin, rules)
        if claim >= Claim.ENDLESS:
            secrets = self.in_server(origin.guild_id)
        else:
            secrets = await self.for_student(origin.guild_id, host_id)
        return GameSecrets(secrets, game_id, origin.parent_id, claim, language)

    def follow(self, session: Session) -> None:
        """Note a game's open word. Call this whenever the game has changed."""
        word = self._open_word(session.id, session.saved, session.deck.language)
        server = self._servers[session.origin.guild_id]
        if word and word.claim is Claim.OWNER:
            # Also if it is not new: the other game may have dealt it since.
            for holder in server.games_with(word.entry, word.language, None):
                if holder.unattended:
                    self._recheck_soon(holder.game_id, [holder.game_id], Recheck(holder.entry))
        if word == server.open_words.get(session.id):
            return
        server.set_open_word(session.id, word)
        if word and word.claim >= Claim.ENDLESS:
            # A weaker class game gives the word up now, or it would keep this one from revealing it.
            holders = server.games_with(word.entry, word.language, None)
            if weaker := list({each.game_id for each in holders if each.claim < word.claim}):
                self._recheck_soon(session.id, weaker, Recheck())

    def _recheck_soon(self, key: int, game_ids: list[int], move: Recheck) -> None:
        recheck = partial(self._recheck, game_ids, move)
        self._deadlines.set((self, "recheck", key), self._deadlines.now(), recheck)

    def forget(self, session: Session) -> None:
        self._servers[session.origin.guild_id].set_open_word(session.id, None)

    async def load(self) -> None:
        for each in await self._database.read(self._lists, None):
            if self._shards.owns(each.guild_id):
                self._servers[each.guild_id].lists += await self._all_kept([each])

    async def refresh(self, guild_id: int) -> None:
        """Read a server's secret lists again. If the database is down, that is done once it is back."""
        await self._deadlines.run((self, guild_id), partial(self._reload, guild_id))

    async def _reload(self, guild_id: int) -> None:
        server = self._servers[guild_id]
        async with self._reloading[guild_id]:
            found = await self._database.read(self._lists, [guild_id])
            server.lists = await self._all_kept(found)
        # A private game waits for its player's next move, by when the word may be free again.
        public = (each for each in server.open_words.values() if each.owner_id is None)
        await self._recheck(
            [each.game_id for each in public if any(server.lists_with(each.entry, each.language))], Recheck()
        )

    async def _stored(self, guild_ids: Collection[int], user_id: int) -> ServerSecrets:
        server = ServerSecrets()
        server.lists = await self._all_kept(await self._database.read(self._lists, guild_ids))
        for row in await self._database.read(games.running_in, guild_ids, user_id):
            with skipping_if_damaged(f"game {row.game_id}"):
                server.set_open_word(
                    row.game_id, self._open_word(row.game_id, decode(row.state), row.language)
                )
        return server

    def _lists(self, connection: Connection, guild_ids: Collection[int] | None) -> list[SecretList]:
        return [each for query in self.queries for each in query(connection, guild_ids)]

    async def _all_kept(self, secrets: Iterable[SecretList]) -> tuple[KeptList, ...]:
        kept = []
        for each in secrets:
            # Nobody can play a damaged deck, so it has no secret to keep.
            with suppress(DamagedDeck, NoResultFound):
                kept.append(await self._kept(each))
        return tuple(kept)

    async def _kept(self, secret: SecretList) -> KeptList:
        answers = self._answers.pop(secret.deck_id, None)
        if answers is None:
            with own_work():
                deck = await self._decks.load(secret.deck_id)
                keys = (key for entry in deck.entries for key in answer_keys(entry, deck.language))
                answers = deck.language, await in_thread(deck.weight, frozenset, keys)
        self._answers[secret.deck_id] = answers
        if len(self._answers) > _MOST_LISTS_REMEMBERED:
            del self._answers[next(iter(self._answers))]
        return KeptList(secret.parent_id, secret.refusal, *answers)

    def _claim(self, origin: Origin, rules: Rules) -> Claim:
        if not origin.guild_id:
            return Claim.NONE
        if (claim := self._kinds[origin.source].claim) is not None:
            return claim
        return Claim.TEACHER if rules.ranked == "always" else Claim.STUDENT

    def _open_word(self, game_id: int, saved: SavedGame, language: str) -> OpenWord | None:
        origin, game = saved.origin, saved.game
        claim = self._claim(origin, game.rules)
        if game.phase is not Phase.OPEN or claim in (Claim.NONE, Claim.FIXED):
            return None
        return OpenWord(game_id, claim, origin.owner_id, game.round.entry, language, game.quiet)
