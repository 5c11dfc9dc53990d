"""Plays moves in the order they came, and stores those that arrive together in one transaction."""

import asyncio
import logging
from collections.abc import Callable

from msgspec import Struct
from sqlalchemy.exc import IntegrityError

from bot.engine import moves
from bot.services import records
from bot.services.deadlines import Deadlines
from bot.services.guilds import Guilds
from bot.services.session import SavedGame, Session, decode, encode
from bot.services.tasks import Tasks
from bot.storage import games as storage
from bot.storage.database import CommitInDoubt, Database, StorageUnavailable

_log = logging.getLogger(__name__)

_LARGEST_BATCH = 500
_RECHECK_SECONDS = 2


class _Waiting(Struct):
    session: Session
    move: moves.Move
    discord_id: int | None
    now: float
    answer: asyncio.Future[moves.Step]


class Committer:
    """Moves are played on copies, and a session changes only once its copy is stored: nothing is rolled back."""

    def __init__(
        self,
        database: Database,
        guilds: Guilds,
        deadlines: Deadlines,
        tasks: Tasks,
        changed: Callable[[Session], None],
    ) -> None:
        self._database = database
        self._guilds = guilds
        self._deadlines = deadlines
        self._tasks = tasks
        self._changed = changed
        self._queue: list[_Waiting] = []
        self._latest: asyncio.Future[moves.Step] | None = None
        self._draining = False
        # A commit that reported failure may have gone through, so these are read again before their next move.
        self._in_doubt: dict[Session, SavedGame] = {}
        self.moves_stored = 0
        self.commits = 0
        self.failed_commits = 0

    def submit(
        self, session: Session, move: moves.Move, discord_id: int | None
    ) -> asyncio.Future[moves.Step]:
        answer = self._latest = asyncio.get_running_loop().create_future()
        self._queue.append(_Waiting(session, move, discord_id, self._deadlines.now(), answer))
        self._wake()
        return answer

    async def flush(self) -> None:
        """Wait until every move submitted so far has been stored or refused."""
        if self._latest and not self._latest.done():
            await asyncio.wait([self._latest])

    def _wake(self) -> None:
        if not self._draining:
            self._draining = True
            self._tasks.start(self._drain())

    async def _drain(self) -> None:
        try:
            while True:
                # Moves given to several games at once, as a match's are, stay together.
                size = _LARGEST_BATCH
                while size < len(self._queue) and self._queue[size].move is self._queue[size - 1].move:
                    size += 1
                batch, self._queue = self._queue[:size], self._queue[size:]
                await self._settle(batch)
                if not self._queue:
                    return
        finally:
            self._draining = False

    async def _settle(self, batch: list[_Waiting]) -> None:
        try:
            await self._clear_doubts()
            try:
                await self._commit(batch)
            except IntegrityError:
                await self._commit(await self._without_repeats(batch))
        except StorageUnavailable as error:
            self.failed_commits += 1
            self._deadlines.set_no_later(self, self._deadlines.now() + _RECHECK_SECONDS, self._wake)
            for waiting in batch:
                _resolve(waiting, type(error)(error.cause))
        except Exception as error:
            if len(batch) > 1:
                # One move that cannot be stored must not take the others with it.
                for waiting in batch:
                    await self._settle([waiting])
            elif batch:
                _resolve(batch[0], error)
            else:
                raise

    async def _commit(self, batch: list[_Waiting]) -> None:
        changes = storage.Changes()
        copies: dict[Session, SavedGame] = {}
        answers = [
            (waiting, self._play(waiting, copies, changes)) for waiting in batch if not waiting.answer.done()
        ]
        for session, saved in copies.items():
            if saved.finished:
                changes.finished.append({"game": session.id})
            else:
                changes.states.append({"game": session.id, "state": encode(saved)})
            if saved.game.over and not session.game.over:
                changes.ended.append({"game": session.id, "ended_at": saved.at})
        if copies:
            try:
                await self._database.write(storage.store, changes)
            except CommitInDoubt as doubt:
                await self._confirm(copies, doubt)
            except StorageUnavailable:
                self._in_doubt.update(copies)
                raise
            self.commits += 1
            self.moves_stored += len(changes.attempts)
        # Nobody wakes before this returns; then a player's reply goes out ahead of the next puzzle.
        for waiting, answer in answers:
            _resolve(waiting, answer)
        self._publish(copies)

    async def _confirm(self, copies: dict[Session, SavedGame], doubt: CommitInDoubt) -> None:
        """Raise unless the commit went through. A player who is wrongly told to try again would move twice."""
        session, tried = next(iter(copies.items()))
        try:
            state = await self._database.read(storage.settled_state, session.id)
        except StorageUnavailable:
            self._in_doubt.update(copies)
            raise doubt from None
        if state != (None if tried.finished else encode(tried)):
            raise StorageUnavailable(doubt.cause)

    def _play(
        self, waiting: _Waiting, copies: dict[Session, SavedGame], changes: storage.Changes
    ) -> moves.Step | Exception:
        session, move = waiting.session, waiting.move
        before = copies.get(session, session.saved)
        try:
            saved, step = before.after(move, session.deck, waiting.now)
        except Exception as error:
            return error
        copies[session] = saved
        if (
            waiting.discord_id
            and isinstance(move, moves.Attempt)
            and step.outcome is not moves.Outcome.NOT_COUNTED
        ):
            records.note_attempt(changes, session.id, waiting.discord_id, saved, move, step)
        if len(saved.game.scores) > len(before.game.scores):
            changes.members.append(records.newcomer_row(saved.origin, move.player, saved.at))
        if step.scored or step.closed:
            records.note_results(changes, session.id, saved, step, self._guilds[saved.origin.guild_id])
        return step

    def _publish(self, copies: dict[Session, SavedGame]) -> None:
        for session, saved in copies.items():
            session.saved = saved
        for session in copies:
            try:
                self._changed(session)
            except Exception:
                _log.exception("Unexpected error after a move in game %d", session.id)

    async def _without_repeats(self, batch: list[_Waiting]) -> list[_Waiting]:
        """Discord may deliver an event twice."""
        keys = [(waiting.session.id, waiting.discord_id) for waiting in batch if waiting.discord_id]
        seen = await self._database.read(storage.stored_attempts, keys)
        for waiting in batch:
            if waiting.discord_id:
                if (key := (waiting.session.id, waiting.discord_id)) in seen:
                    _resolve(waiting, moves.QuietRefusal("That move has been counted already."))
                seen.add(key)
        return batch

    async def _clear_doubts(self) -> None:
        if not self._in_doubt:
            return
        rows = await self._database.read(storage.running, [session.id for session in self._in_doubt])
        states = {row.game_id: row.state for row in rows}
        doubts, self._in_doubt = self._in_doubt, {}
        # Only a finished game has no row.
        self._publish({s: decode(states[s.id]) if s.id in states else tried for s, tried in doubts.items()})


def _resolve(waiting: _Waiting, answer: moves.Step | Exception) -> None:
    if waiting.answer.done():
        return
    if isinstance(answer, Exception):
        waiting.answer.set_exception(answer)
    else:
        waiting.answer.set_result(answer)
