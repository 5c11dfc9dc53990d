"""Live counts, and feedback on typed moves. A game can do without them, so they may be merged or dropped."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.engine.state import Phase
from bot.language import listed, speaking
from bot.services.container import Services
from bot.services.session import Session
from bot.ui import actions
from bot.ui.cards.buttons import board_button
from bot.ui.cards.word import warning_at
from bot.ui.languages import Languages
from bot.ui.posting.game_messages import GameMessages
from bot.ui.posting.sender import Sender, TryLater, Undeliverable
from bot.ui.text import bold, fit

_WRONG, _NEAR = "❌", "🤏"
_TIMER_SLACK = 0.01
_SECONDS_BETWEEN = 4
_RETRY_SECONDS = 5
_MOST_NOTES = 6
# Notes wait for an unsent scene, but not for long: with the database down, it is never marked as sent.
_SECONDS_BEHIND_SCENE = 2
# A bot that is always busy has no room for edits, and those of finished games would pile up.
_SECONDS_AFTER_RELEASE = 60


@dataclass
class _Pending:
    scene: int
    notes: dict[str, dict[str, None]] = field(default_factory=dict)  # each text, and whom it is for
    points_to_board: bool = False
    hurry: bool = False
    noted_at: float = 0.0
    quiet_until: float = 0.0
    busy: bool = False


class LiveUpdates:
    """Edits a game's latest message and answers typed moves, as far as the rate limit has room."""

    def __init__(
        self, services: Services, sender: Sender, messages: GameMessages, languages: Languages
    ) -> None:
        self._languages = languages
        self._services = services
        self._sender = sender
        self._messages = messages
        messages.on_stale = self._schedule_edits
        self._pending: dict[Session, _Pending] = {}
        services.on_open.append(self._follow_stored_games)

    async def _follow_stored_games(self) -> None:
        """Before they change: the first change after a restart moves the clock that their cards show."""
        for session in self._services.sessions:
            self._messages.follow(session)

    def session_changed(self, session: Session) -> None:
        self._messages.follow(session)
        self._schedule_edits(session)
        self._watch_clock(session)

    def _schedule_edits(self, session: Session) -> None:
        if self._needs_edits(session):
            self._schedule(session, self._pending_for(session))

    def _needs_edits(self, session: Session) -> bool:
        return not session.saved.unsent and self._messages.is_stale(session)

    def _watch_clock(self, session: Session) -> None:
        at = (
            warning_at(session.game)
            if session.game.phase is Phase.OPEN and session.saved.message_id
            else None
        )
        if at is not None and at > self._services.now():
            self._services.deadlines.set_no_later(
                (self, "clock", session.id), at, partial(self._warn, session)
            )

    def _warn(self, session: Session) -> None:
        at = warning_at(session.game)
        if at is not None and at > self._services.now() + _TIMER_SLACK:
            self._watch_clock(session)
        elif at is not None:
            self._pending_for(session).hurry = True
            self._messages.redraw_latest(session)
            self._wake(session)

    async def mark_near(self, message: discord.Message) -> bool:
        return _may_react(message) and await self._sender.react(message, _NEAR)

    async def mark_wrong(self, session: Session, message: discord.Message, name: str, wording: str) -> None:
        scene = session.game.scene
        waiting = self._pending.get(session)
        marked = (
            not (waiting and waiting.notes)
            and _may_react(message)
            and await self._sender.react(message, _WRONG)
        )
        if not marked and scene == session.game.scene:
            self.note(session, name, f"{_WRONG} {wording}", hurry=False)

    def note(
        self, session: Session, name: str, text: str, *, board: bool = False, hurry: bool = True
    ) -> None:
        pending = self._pending_for(session)
        if not pending.notes:
            pending.noted_at = self._services.now()
        if text in pending.notes or len(pending.notes) < _MOST_NOTES:
            pending.notes.setdefault(text, {})[name] = None
        pending.points_to_board |= board
        pending.hurry |= hurry
        self._schedule(session, pending)

    def _pending_for(self, session: Session) -> _Pending:
        pending = self._pending.setdefault(session, _Pending(session.game.scene))
        if pending.scene != session.game.scene:
            # Feedback on a word that is over would only confuse.
            pending.scene = session.game.scene
            pending.notes, pending.points_to_board, pending.hurry = {}, False, False
        return pending

    def _schedule(self, session: Session, pending: _Pending) -> None:
        if pending.busy:
            return
        now = self._services.now()
        if (
            self._services.sessions.get(session.id) is None
            and now > session.saved.at + _SECONDS_AFTER_RELEASE
        ):
            del self._pending[session]
            return
        # The clock may have been set back.
        pending.quiet_until = min(pending.quiet_until, now + _SECONDS_BETWEEN)
        wanted = bool(pending.notes) or self._needs_edits(session)
        due = 0.0 if pending.hurry or self._messages.has_dead_buttons(session) else pending.quiet_until
        if wanted:
            due = max(due, self._sender.room_for_update_at(session.origin.channel_id))
        if due > now:
            self._services.deadlines.set_no_later((self, session.id), due, partial(self._wake, session))
        elif wanted and (not session.saved.unsent or now >= pending.noted_at + _SECONDS_BEHIND_SCENE):
            pending.busy = True
            self._services.tasks.start(self._send(session, pending))
        elif wanted:
            self._services.deadlines.set_no_later((self, session.id), now + 1, partial(self._wake, session))
        else:
            del self._pending[session]

    def _wake(self, session: Session) -> None:
        if session in self._pending:
            self._schedule(session, self._pending_for(session))

    async def _send(self, session: Session, pending: _Pending) -> None:
        try:
            # Others may have taken the room since this was started.
            if self._sender.room_for_update_at(session.origin.channel_id) <= self._services.now():
                with suppress(TryLater, Undeliverable):
                    await self._send_next(session, pending)
        finally:
            pending.busy = False
        self._wake(session)

    async def _send_next(self, session: Session, pending: _Pending) -> None:
        quiet_until = self._services.now() + _SECONDS_BETWEEN
        if self._needs_edits(session) and self._messages.has_dead_buttons(session):
            await self._edit_one(session)
        elif pending.notes:
            pending.quiet_until = quiet_until
            await self._send_notes(session, pending)
        elif self._needs_edits(session):
            pending.hurry = False
            if await self._edit_one(session):
                pending.quiet_until = quiet_until

    async def _edit_one(self, session: Session) -> bool:
        try:
            return await self._messages.edit_one(session)
        except TryLater:
            retry = partial(self._messages.retry_failed_edits, session)
            at = self._services.now() + _RETRY_SECONDS
            self._services.deadlines.set_no_later((self, "retry", session.id), at, retry)
            return True

    async def _send_notes(self, session: Session, pending: _Pending) -> None:
        with speaking(self._languages.of_game(session.origin)):
            lines = [
                f"{listed([bold(name) for name in names])}: {text}" for text, names in pending.notes.items()
            ]
            board = [board_button(session, session.game.round)] if pending.points_to_board else []
        pending.notes, pending.points_to_board, pending.hurry = {}, False, False
        await self._sender.send(session.origin.channel_id, fit(lines, 2000), view=actions.view(board))


def _may_react(message: discord.Message) -> bool:
    if message.guild is None or message.guild.me is None:
        return False
    try:
        permissions = message.channel.permissions_for(message.guild.me)
    except discord.ClientException:
        return False
    return permissions.add_reactions and permissions.read_message_history
