"""Decides which moves share the next commit."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from bot.engine import moves
from bot.engine.lateness import is_right
from bot.services.session import Session

_LARGEST_BATCH = 500
_GATHER_SECONDS = 0.1


class QueuedMove(Struct):
    """A move that has not been played yet, and where its result goes."""

    session: Session
    move: moves.Move
    discord_id: int | None
    now: float
    answer: asyncio.Future[moves.Step]


class MoveQueue:
    """Keeps each game's moves in order. A game that someone is waiting on goes ahead of the others.

    A class types far more wrong guesses than anything else, and these get a reaction at most. In a busy bot
    they are gathered for a moment, so that they take few commits and a win seldom waits behind one.
    """

    def __init__(self) -> None:
        self._moves: list[QueuedMove] = []
        self._urgent: set[Session] = set()
        self._gathering_ends = 0.0  # on the event loop's clock, for the oldest move
        self._hurried = asyncio.Event()

    def __bool__(self) -> bool:
        return bool(self._moves)

    def add(self, queued: QueuedMove) -> None:
        if not _can_wait(queued):
            self._urgent.add(queued.session)
            self._hurried.set()
        if not self._moves:
            self._gathering_ends = asyncio.get_running_loop().time() + _GATHER_SECONDS
        self._moves.append(queued)

    def hurry(self) -> list[asyncio.Future[moves.Step]]:
        """Let no queued move wait any longer, and give their answers."""
        self._gathering_ends = 0.0
        self._hurried.set()
        return [each.answer for each in self._moves]

    async def gather(self) -> None:
        """Wait for more moves, as long as all that are queued can wait."""
        if self._moves and not self._urgent and self._is_gathering():
            self._hurried.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._gathering_ends):
                    await self._hurried.wait()

    def take(self) -> list[QueuedMove]:
        due, later = self._moves, []
        if self._urgent and self._is_gathering():
            due = [each for each in self._moves if each.session in self._urgent]
            later = [each for each in self._moves if each.session not in self._urgent]
        # Moves given to several games at once, as a match's are, stay together.
        size = _LARGEST_BATCH
        while size < len(due) and due[size].move is due[size - 1].move:
            size += 1
        self._moves = due[size:] + later
        self._urgent &= {each.session for each in due[size:]}
        return due[:size]

    def _is_gathering(self) -> bool:
        return asyncio.get_running_loop().time() < self._gathering_ends


def _can_wait(queued: QueuedMove) -> bool:
    move, game = queued.move, queued.session.game
    return (
        isinstance(move, moves.Guess)
        and move.in_public
        # There, a quicker reply to a right answer would tell the channel that it is right.
        and not game.round.is_answered_in_private(game.rules)
        and not is_right(queued.session.deck, game.round, move.text)
    )
