"""Posts each game's messages: in order, at least once, and ahead of live updates."""

from functools import partial

from bot.engine import moves
from bot.services.container import Services
from bot.services.session import Session
from bot.storage.database import StorageUnavailable
from bot.ui.posting.game_messages import GameMessages
from bot.ui.posting.sender import TryLater, Undeliverable
from bot.ui.refusals import Refusals

_LONGEST_RETRY_SECONDS = 60
# After an outage, the classes of a live match must get their word at about the same time.
_LONGEST_LOCKSTEP_RETRY_SECONDS = 3


class Announcer:
    """Posts each game's unsent scenes, and tries again until they arrive."""

    def __init__(self, services: Services, messages: GameMessages, refusals: Refusals) -> None:
        self._services = services
        self._messages = messages
        self._refusals = refusals
        self._busy: set[int] = set()
        self._failures: dict[int, int] = {}
        # Sent, but not yet stored as sent: while the database is down, this keeps a message from being repeated.
        self._unrecorded: dict[int, moves.Delivered] = {}

    def session_changed(self, session: Session) -> None:
        if session.saved.unsent and session.id not in self._busy:
            self._busy.add(session.id)
            self._services.tasks.start(self._deliver(session))

    async def _deliver(self, session: Session) -> None:
        try:
            while session.saved.unsent:
                await self._deliver_next(session)
                self._failures.pop(session.id, None)
        except (TryLater, StorageUnavailable):
            failures = self._failures[session.id] = self._failures.get(session.id, 0) + 1
            is_live = session.game.rules.lockstep and not session.game.over
            longest = _LONGEST_LOCKSTEP_RETRY_SECONDS if is_live else _LONGEST_RETRY_SECONDS
            when = self._services.now() + min(2 ** (failures - 1), longest)
            self._services.deadlines.set((self, session.id), when, partial(self._retry, session))
        finally:
            self._busy.discard(session.id)

    def _retry(self, session: Session) -> None:
        if not session.saved.unsent:
            self._failures.pop(session.id, None)
            self._unrecorded.pop(session.id, None)
        self.session_changed(session)

    async def _deliver_next(self, session: Session) -> None:
        game = session.saved.unsent[0]
        if session.id not in self._unrecorded:
            try:
                message_id = await self._messages.post(session, game)
            except Undeliverable as refusal:
                was_running = not session.game.over
                self._messages.forget(session)
                await self._services.sessions.submit(session, moves.Abandon())
                if was_running:
                    await self._refusals.tell(session, refusal)
                return
            self._unrecorded[session.id] = moves.Delivered(game.scene, message_id)
        await self._services.sessions.submit(session, self._unrecorded[session.id])
        del self._unrecorded[session.id]
