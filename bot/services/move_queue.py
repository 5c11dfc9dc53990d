"""Decides which moves share the next commit."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from bot.engine import moves
from bot.engine.lateness import is_right
from bot.services.session import Session

_LARGEST_BATCH = 500


class QueuedMove(Struct):
    """A move that has not been played yet, and where its result goes."""

    session: Session
    move: moves.Move
    discord_id: int | None
    now: float
    answer: asyncio.Future[moves.Step]


class MoveQueue:
    """Keeps each game's moves in order, and gathers typed wrong guesses for up to `gather_seconds`.

    A class types far more of those than anything else, and can do without quick feedback on them. Gathered,
    they take few commits, so a win seldom waits behind one. While they gather, a game with any other move goes
    ahead. After that, all moves go in the order they came.
    """

    def __init__(self) -> None:
        self.gather_seconds = 0.0
        self._moves: list[QueuedMove] = []
        self._urgent: set[Session] = set()
        self._gathering_ends = 0.0  # on the event loop's clock, for the oldest move
        self._stop_gathering = asyncio.Event()

    def __bool__(self) -> bool:
        return bool(self._moves)

    def add(self, queued: QueuedMove) -> None:
        if not _can_wait(queued):
            self._urgent.add(queued.session)
            self._stop_gathering.set()
        if not self._moves:
            self._gathering_ends = asyncio.get_running_loop().time() + self.gather_seconds
        self._moves.append(queued)

    def hurry(self) -> list[asyncio.Future[moves.Step]]:
        """Let no queued move wait any longer, and give their answers."""
        self._gathering_ends = 0.0
        self._stop_gathering.set()
        return [each.answer for each in self._moves]

    async def gather(self) -> None:
        """Wait for more moves, as long as all that are queued can wait."""
        if self._moves and not self._urgent and self._is_gathering():
            self._stop_gathering.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._gathering_ends):
                    await self._stop_gathering.wait()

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
    move, game, deck = queued.move, queued.session.game, queued.session.deck
    return (
        isinstance(move, moves.Guess)
        and move.in_public
        # Where answers are private, a quicker reply would tell the channel that one is right.
        and not game.round.is_answered_in_private(game.rules)
        and not any(is_right(deck, each, move.text) for each in (game.round, game.previous) if each)
    )
