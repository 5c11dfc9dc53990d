import asyncio
from collections.abc import Callable, Mapping

from sqlalchemy import Connection

from bot.services.session import SavedGame, Session, decode, encode
from bot.services.timing.deadlines import Deadlines
from bot.storage import games as storage
from bot.storage.database import CommitInDoubt, Database, StorageUnavailable

_RECHECK_SECONDS = 2


class GameWriter:
    """Writes new games and changed ones. A commit that reports failure may still have gone through.

    If the database cannot say which at once, the games are in doubt until it is back. Each that it turns
    out to hold is then given its stored state, and passed to `recovered`.
    """

    def __init__(
        self, database: Database, deadlines: Deadlines, recovered: Callable[[Session], None]
    ) -> None:
        self._database = database
        self._deadlines = deadlines
        self._recovered = recovered
        self._in_doubt: dict[Session, SavedGame] = {}
        self._checking = asyncio.Lock()

    async def write(
        self, states: Mapping[Session, SavedGame], query: Callable[[Connection], None], *, retry: bool = False
    ) -> None:
        """Run `query`, which stores `states`. With `retry`, a commit that was lost is made once more."""
        try:
            await self._database.write(query)
        except CommitInDoubt as doubt:
            session, tried = next(iter(states.items()))
            try:
                stored = await self._database.read(storage.settled_states, [session.id])
            except StorageUnavailable:
                self._doubt(states)
                raise doubt from None
            if stored.get(session.id) != (None if tried.finished else encode(tried)):
                if not retry:
                    raise StorageUnavailable(doubt.cause) from None
                await self.write(states, query)
        except StorageUnavailable:
            self._doubt(states)
            raise

    def _doubt(self, states: Mapping[Session, SavedGame]) -> None:
        self._in_doubt.update(states)
        self._deadlines.set_no_later(self, self._deadlines.now() + _RECHECK_SECONDS, self.clear_doubts)

    async def clear_doubts(self) -> None:
        """Read back each game that is in doubt. Call this before working out any game's next state."""
        if not self._in_doubt:
            return
        async with self._checking:
            doubts = dict(self._in_doubt)
            stored = await self._database.read(storage.settled_states, [each.id for each in doubts])
            for session, tried in doubts.items():
                del self._in_doubt[session]
                # A game with no row has either finished or never began.
                if session.id in stored or tried.finished:
                    session.saved = decode(stored[session.id]) if session.id in stored else tried
                    self._recovered(session)
