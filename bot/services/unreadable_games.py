"""What becomes of a stored game that is damaged, or that another version wrote."""

from collections.abc import Callable, Collection

from bot.services.damage import require_mode, skipping_if_damaged
from bot.services.session import SavedGame, decode
from bot.storage import games as storage
from bot.storage.database import Database

KEPT_DAYS = 30
_DAY = 24 * 60 * 60


def playable(state: bytes) -> SavedGame:
    """Decode a stored game, and raise if this version cannot play it."""
    saved = decode(state)
    for game in (saved.game, *saved.unsent):
        of_rounds = (each.mode for each in (game.round, game.previous) if each and each.mode)
        for mode in {game.rules.mode, *(game.rules.word_modes or {}).values(), *of_rounds}:
            require_mode(mode)
    return saved


class UnreadableGames:
    """Stored games that this process cannot play. They stay a while, in case another version can."""

    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._database = database
        self._now = now
        self._rows: dict[int, storage.Whereabouts] = {}  # by id

    async def add(self, game_ids: Collection[int]) -> None:
        """Remember these games, and drop any that has been kept long enough."""
        if game_ids:
            self._rows |= {row.id: row for row in await self._database.read(storage.about, game_ids)}
            oldest = self._now() - KEPT_DAYS * _DAY
            with skipping_if_damaged("the start of a game"):
                await self._drop([row.id for row in self._rows.values() if row.started_at < oldest])

    async def drop_in(self, channel_ids: Collection[int]) -> None:
        """Drop these channels' games: once a channel has a new game, an old one must not come back."""
        await self._drop([row.id for row in self._rows.values() if row.channel_id in channel_ids])

    async def drop_naming(self, user_id: int, guild_ids: Collection[int]) -> None:
        """Drop the games that name a person, who cannot be taken out of a game that cannot be read."""
        if there := {row.id for row in self._rows.values() if row.guild_id in guild_ids}:
            # A player's name and guesses are stored under their id, so a state without it has none of them.
            naming = await self._database.read(storage.running_with, user_id)
            await self._drop(there & {row.game_id for row in naming})

    async def _drop(self, game_ids: Collection[int]) -> None:
        if game_ids:
            await self._database.write(storage.drop, game_ids, self._now())
            self._rows = {key: row for key, row in self._rows.items() if key not in game_ids}
