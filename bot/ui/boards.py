"""Keeps each student to one private board in a game, and closes it when its word ends."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.discord_internals import reply_webhook
from bot.language import current_language, say, speaking
from bot.services.container import Services
from bot.services.session import Session
from bot.ui import replies
from bot.ui.cards.card import text_scene
from bot.ui.posting.sender import REQUEST_ERRORS
from bot.ui.scene import Scene

_TOKEN_SECONDS = 14 * 60  # Discord honours an interaction's token for 15 minutes


class _Sent(NamedTuple):
    token: str
    message_id: int
    at: float
    round: int | None  # None if it shows no open word
    language: str


class Boards:
    """The private boards that have been sent.

    A board's own buttons change it in place. Any other move gets a new board, and the old one is deleted.
    Editing the old one instead would show nothing to a student who has dismissed it, and Discord does not
    say who has.
    """

    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client = client
        self._services = services
        self._sent: dict[int, dict[int, _Sent]] = {}  # by game, then by student

    async def show(
        self, interaction: discord.Interaction, session: Session, scene: Scene, *, final: bool = False
    ) -> None:
        """Show a student their board, and delete the one before. A `final` one stays when the next comes."""
        user_id, number, now = interaction.user.id, _open_round(session), self._services.now()
        message_id = await replies.show(interaction, scene)
        boards = self._sent.setdefault(session.id, {})
        self._services.deadlines.set_no_later(self, now + _TOKEN_SECONDS, self._forget_old)
        old = boards.get(user_id)
        if message_id is None:
            if old and interaction.message and old.message_id == interaction.message.id:
                boards[user_id] = old._replace(round=number, language=current_language())
                if final:
                    del boards[user_id]
            return
        boards.pop(user_id, None)
        if message_id and not final:
            boards[user_id] = _Sent(interaction.token, message_id, now, number, current_language())
            self.session_changed(session)  # Its word may have ended while it was on its way.
        if old and self._is_usable(old):
            await _ignoring_failure(self._webhook(old).delete_message(old.message_id))

    def session_changed(self, session: Session) -> None:
        """Close the boards whose word is over, once the channel has been told."""
        boards, game = self._sent.get(session.id), session.game
        if not boards or session.origin.owner_id is not None or session.saved.unsent:
            return
        open_round = _open_round(session)
        for user_id, board in boards.items():
            if board.round is None or board.round == open_round:
                continue
            boards[user_id] = board._replace(round=None)
            round_ = game.round_numbered(board.round)
            # A winner's board is about to show their points.
            if self._is_usable(board) and not (round_ and round_.play_of(user_id).solved):
                with speaking(board.language):
                    closed = text_scene("-# " + say("That word is over.")).for_editing()
                self._services.tasks.start(
                    _ignoring_failure(self._webhook(board).edit_message(board.message_id, **closed))
                )

    def _is_usable(self, board: _Sent) -> bool:
        return self._services.now() - board.at < _TOKEN_SECONDS

    def _webhook(self, board: _Sent) -> discord.Webhook:
        return reply_webhook(self._client, board.token)

    def _forget_old(self) -> None:
        usable = (
            (game_id, {who: each for who, each in boards.items() if self._is_usable(each)})
            for game_id, boards in self._sent.items()
        )
        self._sent = {game_id: boards for game_id, boards in usable if boards}
        if self._sent:
            self._services.deadlines.set(self, self._services.now() + _TOKEN_SECONDS, self._forget_old)


def _open_round(session: Session) -> int | None:
    round_ = session.game.round
    return round_.number if round_.ending is None else None


async def _ignoring_failure(request: Awaitable[object]) -> None:
    """Make a request that may fail: the student may have dismissed the board, and late moves are refused anyway."""
    with suppress(*REQUEST_ERRORS):
        await request
