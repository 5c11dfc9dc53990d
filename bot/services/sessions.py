"""The session manager: it holds each channel's game, and every move goes through it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Struct
from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from bot.engine import game as engine
from bot.engine import moves
from bot.engine.pace import next_deadline
from bot.engine.state import Player, Rules
from bot.errors import UserError
from bot.services import records
from bot.services.committer import Committer
from bot.services.deadlines import Deadlines
from bot.services.decks import Decks, StoredDeck
from bot.services.guilds import Guilds
from bot.services.session import Origin, SavedGame, Session, Source, decode, encode, new_id
from bot.services.tasks import Tasks
from bot.services.uptime import Uptime
from bot.storage import games as storage
from bot.storage.database import CommitInDoubt, Database, ExtraWrite, StorageUnavailable

_log = logging.getLogger(__name__)

# A finished game stays this long, for late right answers and for `accept`.
_LINGER_SECONDS = 120
# A shorter gap in the connection matters only to a game with a timer running.
_NOTABLE_DOWNTIME = 30
_RECHECK_SECONDS = 2

# Takes over the moves that people make in games from one source.
_Referee = Callable[[Session, moves.Move, int | None], Awaitable[moves.Step]]


class NewGame(Struct, frozen=True):
    origin: Origin
    rules: Rules
    deck: StoredDeck
    host: Player
    seed: int = msgspec.field(default_factory=new_id)
    roster: tuple[Player, ...] = ()
    id: int = msgspec.field(default_factory=new_id)


class ChannelBusy(UserError):
    def __init__(self) -> None:
        super().__init__(
            "A game is already running in this channel. /scramble status shows it; /scramble stop ends it."
        )


class Sessions:
    def __init__(
        self,
        database: Database,
        decks: Decks,
        guilds: Guilds,
        deadlines: Deadlines,
        tasks: Tasks,
        uptime: Uptime,
    ) -> None:
        self._database = database
        self._decks = decks
        self._deadlines = deadlines
        self._uptime = uptime
        self._by_id: dict[int, Session] = {}
        self._slots: dict[Hashable, Session] = {}
        self._starting: set[Hashable] = set()
        # Games whose first commit may have gone through.
        self._in_doubt: set[Session] = set()
        self.committer = Committer(database, guilds, deadlines, tasks, self.announce)
        self.referees: dict[Source, _Referee] = {}
        # Each is called after a session's change is stored. It must not wait or raise.
        self.listeners: list[Callable[[Session], None]] = []

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._by_id.values()))

    def get(self, game_id: int) -> Session | None:
        return self._by_id.get(game_id)

    def at(self, slot: Hashable) -> Session | None:
        """The game in an `Origin.slot`, such as a channel's id. It may have just ended."""
        return self._slots.get(slot)

    def running_at(self, slot: Hashable) -> Session | None:
        session = self._slots.get(slot)
        return session if session and not session.game.over else None

    def put_aside(self, slot: Hashable) -> None:
        """Free a slot without ending its game, as for homework that a student will come back to."""
        self._slots.pop(slot, None)

    def take_up(self, session: Session) -> None:
        """Give a game that was put aside its slot again."""
        self._slots[session.origin.slot] = session

    async def start(
        self, *games: NewGame, extra_write: ExtraWrite | None = None, announce: bool = True
    ) -> list[Session]:
        """Start all of the games or none. With `announce` off, the caller must call `announce` for each."""
        await self._clear_doubts()
        slots = {new.origin.slot for new in games}
        for slot in slots:
            if slot in self._starting or self.running_at(slot):
                raise ChannelBusy
        now = self._deadlines.now()
        sessions = [_begin(new, now) for new in games]
        self._starting |= slots
        try:
            await self._store(games, sessions, extra_write)
        finally:
            self._starting -= slots
        for session in sessions:
            self._hold(session)
            if announce:
                self.announce(session)
        return sessions

    async def _store(
        self, games: Sequence[NewGame], sessions: list[Session], extra_write: ExtraWrite | None
    ) -> None:
        try:
            await self._database.write(_store_new, games, sessions, extra_write)
        except CommitInDoubt as doubt:
            try:
                # If the first try went through, the games' ids are taken.
                with suppress(IntegrityError):
                    await self._database.write(_store_new, games, sessions, extra_write)
            except StorageUnavailable:
                self._in_doubt.update(sessions)
                self._deadlines.set(self, self._deadlines.now() + _RECHECK_SECONDS, self._clear_doubts)
                raise doubt from None

    async def _clear_doubts(self) -> None:
        if asked := set(self._in_doubt):
            rows = await self._database.read(storage.running, [session.id for session in asked])
            stored = {row.game_id for row in rows}
            for session in asked & self._in_doubt:
                self._in_doubt.remove(session)
                if session.id in stored:
                    self._hold(session)
                    self.announce(session)

    def play(
        self, session: Session, move: moves.Move, discord_id: int | None = None
    ) -> Awaitable[moves.Step]:
        """A person's move. It is stored by the time the result arrives; a `UserError` means it did not count."""
        return self.referees.get(session.origin.source, self.submit)(session, move, discord_id)

    def submit(
        self, session: Session, move: moves.Move, discord_id: int | None = None
    ) -> asyncio.Future[moves.Step]:
        """A move that passes no referee. It takes its place in line at once."""
        # Discord replays the moves that a shard missed before it says that the shard is back.
        if shift := self._give_back_downtime(session):
            # It fails only with the move, whose caller will hear of that.
            shift.add_done_callback(asyncio.Future.exception)
        return self.committer.submit(session, move, discord_id)

    async def submit_to_all(self, sessions: Iterable[Session], move: moves.Move) -> None:
        """Give several games the same move in one transaction. A game that refuses it is left as it is."""
        for answer in await asyncio.gather(
            *(self.submit(each, move) for each in sessions), return_exceptions=True
        ):
            if isinstance(answer, BaseException) and not isinstance(answer, moves.Refusal):
                raise answer

    async def load(self) -> None:
        """Take up this process's stored games. Their clocks stand still until `resume`."""
        for row in await self._database.read(storage.running):
            if not self._uptime.shards.owns(row.guild_id):
                continue
            try:
                saved = decode(row.state)
            except msgspec.DecodeError:
                _log.exception("Game %d cannot be read, and is left in the database as it is", row.game_id)
                continue
            self._hold(Session(row.game_id, await self._decks.load(row.deck_id), saved))
            self._uptime.was_up(row.guild_id, saved.at)

    async def resume(self, shard_id: int) -> None:
        """Give a shard's games back the time that it was away, and let their clocks run."""
        if self._uptime.down_since(shard_id) is None:
            return
        sessions = [each for each in self if self._uptime.shards.of(each.origin.guild_id) == shard_id]
        shifts = filter(None, map(self._give_back_downtime, sessions))
        for answer in await asyncio.gather(*shifts, return_exceptions=True):
            if isinstance(answer, BaseException):
                raise answer
        self._uptime.mark_up(shard_id)
        for session in sessions:
            self.announce(session)

    def _give_back_downtime(self, session: Session) -> asyncio.Future[moves.Step] | None:
        since = self._uptime.down_since(self._uptime.shards.of(session.origin.guild_id))
        if since is None or session.game.over:
            return None
        away = self._deadlines.now() - max(since, session.saved.at)
        if session.game.deadline is None and away <= _NOTABLE_DOWNTIME:
            return None
        return self.committer.submit(session, moves.Downtime(away), None)

    def announce(self, session: Session) -> None:
        """Bring the session's timer, and all who listen, up to date with it."""
        if session.id not in self._by_id:
            return
        if (due := next_deadline(session.game)) is not None:
            # An early tick is harmless, so the timer need not move each time a player puts off idling.
            self._deadlines.set_no_later(session.id, due, partial(self._tick, session))
            self._uptime.watch(due, closely=session.game.deadline == due)
        elif session.saved.finished:
            linger = _LINGER_SECONDS if self._slots.get(session.origin.slot) is session else 0
            self._deadlines.set(session.id, self._deadlines.now() + linger, partial(self.release, session))
        for listener in self.listeners:
            listener(session)

    def release(self, session: Session) -> None:
        """Let a finished game go from memory."""
        self._by_id.pop(session.id, None)
        self._deadlines.cancel(session.id)
        if self._slots.get(session.origin.slot) is session:
            del self._slots[session.origin.slot]

    def _hold(self, session: Session) -> None:
        self._by_id[session.id] = session
        before = self._slots.get(session.origin.slot)
        # Games that were put aside share a slot; after a restart it goes to the one played last.
        if (
            before is None
            or before.game.over
            or (not session.game.over and before.saved.at < session.saved.at)
        ):
            self._slots[session.origin.slot] = session
        if before and before.saved.finished:
            self.release(before)

    async def _tick(self, session: Session) -> None:
        if self._uptime.is_up(session.origin.guild_id):
            await self.submit(session, moves.Tick())


def _begin(new: NewGame, now: float) -> Session:
    game = engine.start(new.rules, new.deck, host=new.host, seed=new.seed, now=now, roster=new.roster)
    unsent = (game,) if new.origin.owner_id is None else ()
    return Session(new.id, new.deck, SavedGame(new.origin, game, now, unsent))


def _store_new(
    connection: Connection,
    games: Sequence[NewGame],
    sessions: Sequence[Session],
    extra_write: ExtraWrite | None,
) -> None:
    changes = storage.Changes()
    for deck in dict.fromkeys(session.deck for session in sessions):
        deck.store(connection)
    storage.add(
        connection, *((records.game_row(each), each.deck.id, encode(each.saved)) for each in sessions)
    )
    for new, session in zip(games, sessions, strict=True):
        if new.rules.solo:
            changes.members.append(records.newcomer_row(new.origin, new.host, session.saved.at))
    storage.store(connection, changes)
    if extra_write:
        extra_write(connection)
