"""What practice and homework share: one player, one game in front of them, and no word of an open match."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.engine import moves
from bot.engine.state import IDLE_SECONDS, Player, Rules
from bot.errors import UserError
from bot.services.container import Services
from bot.services.decks import StoredDeck
from bot.services.selection import Selection, is_listed
from bot.services.session import Origin, Session
from bot.services.sessions import NewGame
from bot.storage.database import ExtraWrite


class PrivateGames:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._sessions = services.sessions
        self._opening: set[int] = set()

    @contextmanager
    def opening_for(self, user_id: int) -> Iterator[None]:
        """A double tap must not deal the same words twice."""
        if user_id in self._opening:
            raise UserError("Your words are on their way. If they don't appear, try again.")
        self._opening.add(user_id)
        try:
            yield
        finally:
            self._opening.discard(user_id)

    async def start(
        self,
        origin: Origin,
        words: Selection,
        mode: str,
        player: Player,
        extra_write: ExtraWrite | None = None,
    ) -> Session:
        homework = origin.source == "homework"
        rules = Rules(
            mode,
            words.size,
            solo=True,
            instant=True,
            in_order=True,
            speed_bonus=False,
            # Homework waits for as long as it is open, and so keeps the hints and tries of its open word.
            idle_seconds=None if homework else IDLE_SECONDS,
            ranked="always" if homework else "never",
        )
        await self._make_room(origin)
        (session,) = await self._sessions.start(
            NewGame(origin, rules, words.deck, player), extra_write=extra_write
        )
        return session

    async def resume(self, session: Session) -> Session:
        if self._sessions.at(session.origin.slot) is not session:
            await self._make_room(session.origin)
            self._sessions.take_up(session)
        return session

    async def _make_room(self, origin: Origin) -> None:
        running = self._sessions.running_at(origin.slot)
        if running and running.origin.source == "homework":
            self._sessions.put_aside(origin.slot)
        elif running:
            await self._sessions.submit(running, moves.Abandon())

    async def play(
        self, session: Session, move: moves.Move, discord_id: int | None, *, way_out: str
    ) -> moves.Step:
        """A match may open at any moment, so its words are looked for at every move."""
        if move.player.id != session.origin.owner_id:
            raise UserError("That game is someone else's. Start your own with /practice.")
        secret_decks = await self._services.secret_words.decks_for(session.origin.guild_id, move.player.id)
        if is_on_hold(session, secret_decks) and not isinstance(move, moves.Stop):
            raise UserError(f"This word is in use by a match just now. {way_out}")
        step = await self._sessions.submit(session, move, discord_id)
        if is_on_hold(session, secret_decks):
            await self._sessions.submit(session, moves.Abandon())
        return step


def is_on_hold(session: Session, secret_decks: list[StoredDeck]) -> bool:
    return not session.game.over and is_listed(session.game.round.entry.word, secret_decks)
