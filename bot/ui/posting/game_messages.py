"""Posts a game's cards, and keeps those that are in the channel true to the game."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from bot.engine.pace import standings_round, without_player
from bot.engine.state import Game
from bot.language import speaking
from bot.services.session import Session
from bot.services.tasks import Tasks
from bot.ui.cards.pictures import Pictures, Tiles, puzzle_tiles
from bot.ui.cards.scenes import Scenes
from bot.ui.languages import Languages
from bot.ui.posting.sender import Gone, Sender, TryLater, Undeliverable
from bot.ui.scene import Scene

# Nothing is being announced yet and no clock runs, so the first puzzle may wait this long for its picture.
_FIRST_PICTURE_SECONDS = 0.5
_MOST_FOLLOWED = 10
_MOST_AWAITING_EDITS = 100  # a quick game leaves no room for edits until it slows down
# In a row: enough for an outage, yet an end for a message that Discord always fails on.
_MOST_FAILED_EDITS = 100


@dataclass(slots=True)
class _Message:
    id: int
    game: Game  # what it should show
    fingerprint: int | None = None  # of what it does show
    stale: bool = False
    past: bool = False  # its word or question is over
    asks: bool = True  # it still has that word's buttons
    failed_edits: int = 0
    waited_for_pictures: bool = False  # since its last edit


@dataclass(slots=True)
class _Channel:
    messages: list[_Message] = field(default_factory=list)  # oldest first
    takes_pictures: bool = True


class GameMessages:
    """Remembers what each game's latest messages show. After a restart it knows only the last one."""

    def __init__(self, sender: Sender, scenes: Scenes, tasks: Tasks, languages: Languages) -> None:
        self._languages = languages
        self._sender = sender
        self._scenes = scenes
        self._tasks = tasks
        self._pictures = Pictures()
        self._channels: WeakKeyDictionary[Session, _Channel] = WeakKeyDictionary()
        # Called when a message needs an edit although its game has not changed.
        self.on_stale: Callable[[Session], None] = lambda _: None

    async def post(self, session: Session, game: Game) -> int:
        """Post one scene, with whichever pictures are ready. The others are added by an edit."""
        channel = self._channels.setdefault(session, _Channel())
        if game.scene == 1 and self._wants_pictures(session):
            drawing = self._tasks.start(self._pictures.draw([puzzle_tiles(game.rules, game.round)]))
            await asyncio.wait([drawing], timeout=_FIRST_PICTURE_SECONDS)
        message = _Message(0, game)
        scene, undrawn = self._draw(session, message)
        nonce = f"{session.id:x}-{game.scene}"
        try:
            posted = await self._sender.send(session.origin.channel_id, nonce=nonce, **scene.for_sending())
        except Undeliverable as refusal:
            if isinstance(refusal, Gone) or not scene.files:
                raise
            channel.takes_pictures = False
            return await self.post(session, game)
        message.id, message.fingerprint = posted.id, scene.fingerprint()
        older, latest = channel.messages[: 1 - _MOST_FOLLOWED], channel.messages[1 - _MOST_FOLLOWED :]
        awaiting = [each for each in older if each.stale or each.failed_edits][-_MOST_AWAITING_EDITS:]
        channel.messages = [*awaiting, *latest, message]
        if self._wants_pictures(session):
            self._tasks.start(self._draw_pictures(session, message, undrawn))
        return message.id

    def follow(self, session: Session) -> None:
        """Note which messages the game's latest change may have made stale."""
        saved, game = session.saved, session.game
        if session not in self._channels:
            if saved.message_id and not saved.unsent:
                self._channels[session] = _Channel([_Message(saved.message_id, game)])
            return
        for message in self._channels[session].messages:
            shown = message.game
            erased = shown.scores.keys() - game.scores.keys()
            message.stale |= bool(erased)
            if game.rules.endless and shown.scene != game.scene:
                erased = set()  # An endless game drops old scores, but their names stay on its cards.
            if shown.scene == game.scene:
                message.stale |= (shown.revision, shown.phase) != (game.revision, game.phase)
                message.game = game
                continue
            message.stale |= not message.past
            message.past = True
            if game.round_numbered(shown.announces):  # `accept` can still change that word's result
                message.stale |= shown.revision != game.revision
                has_latest_standings = shown.announces == standings_round(game)
                message.game = replace(
                    game,
                    scene=shown.scene,
                    phase=shown.phase,
                    announces=shown.announces,
                    standings=(game if has_latest_standings else shown).standings,
                )
            for player_id in erased:
                message.game = without_player(message.game, player_id)

    def redraw_latest(self, session: Session) -> None:
        for message in self._messages(session)[-1:]:
            message.stale = True
        self.on_stale(session)

    def retry_failed_edits(self, session: Session) -> None:
        for message in self._messages(session):
            message.stale |= 0 < message.failed_edits < _MOST_FAILED_EDITS
        self.on_stale(session)

    def forget(self, session: Session) -> None:
        """For a game whose channel is gone or closed to the bot."""
        self._channels[session] = _Channel()

    def is_stale(self, session: Session) -> bool:
        return any(each.stale for each in self._messages(session))

    def has_dead_buttons(self, session: Session) -> bool:
        return any(each.stale and each.past and each.asks for each in self._messages(session))

    async def edit_one(self, session: Session) -> bool:
        """Edit the oldest message that looks different now. False if none was edited."""
        for message in [each for each in self._messages(session) if each.stale]:
            scene, undrawn = self._draw(session, message)
            if undrawn and not message.waited_for_pictures:
                # After a restart none is kept, and the edit would take them off the card. It stays stale,
                # since the rate limit may have no room by the time they are drawn.
                message.waited_for_pictures = True
                await self._pictures.draw(undrawn)
                return False
            message.stale, message.asks, message.waited_for_pictures = False, not message.past, False
            is_last_edit = message.past and not session.game.round_numbered(message.game.announces)
            differs = scene.fingerprint() != message.fingerprint
            if differs:
                await self._edit(session, message, scene)
            if is_last_edit and not message.stale:
                channel = self._channels[session]
                channel.messages = [each for each in channel.messages if each is not message]
            if differs:
                return True
        return False

    async def _edit(self, session: Session, message: _Message, scene: Scene) -> None:
        message.fingerprint = None  # A request that fails may still have taken effect.
        try:
            await self._sender.edit(session.origin.channel_id, message.id, **scene.for_editing())
        except TryLater:
            message.failed_edits += 1
            raise
        except Undeliverable as refusal:
            if scene.files and not isinstance(refusal, Gone):
                self._channels[session].takes_pictures = False
                message.stale = True
        message.fingerprint, message.failed_edits = scene.fingerprint(), 0

    def _messages(self, session: Session) -> list[_Message]:
        channel = self._channels.get(session)
        return channel.messages if channel else []

    def _wants_pictures(self, session: Session) -> bool:
        return self._channels[session].takes_pictures and self._sender.may_attach(session.origin.channel_id)

    def _draw(self, session: Session, message: _Message) -> tuple[Scene, list[Tiles]]:
        """The message as it should be, and the pictures that it lacks."""
        undrawn = []

        def find(tiles: Tiles) -> bytes | None:
            if tiles not in self._pictures:
                undrawn.append(tiles)
            return self._pictures.find(tiles)

        pictures = find if self._wants_pictures(session) else None
        with speaking(self._languages.of_game(session.origin)):
            return self._scenes.public(session, message.game, pictures, past=message.past), undrawn

    async def _draw_pictures(self, session: Session, message: _Message, undrawn: list[Tiles]) -> None:
        game = message.game
        if undrawn:
            await self._pictures.draw(undrawn)
            message.stale = True
            self.on_stale(session)
        await self._pictures.draw_ahead(game, session.deck)
