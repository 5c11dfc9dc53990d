from bot.services.damage import skipping_if_damaged
from bot.services.shards import Shards
from bot.services.timing.clock_watch import ClockWatch
from bot.services.timing.deadlines import Deadlines
from bot.storage import games
from bot.storage.database import Database

# After a crash, a word gets back its downtime and at most one heartbeat more.
_TIMED_BEAT_SECONDS = 5
_IDLE_BEAT_SECONDS = 60


class Uptime:
    """Which shards are down and since when, from a stored heartbeat, so that games get that time back."""

    def __init__(self, database: Database, deadlines: Deadlines, shards: Shards) -> None:
        self.shards = shards
        self.clock_watch = ClockWatch(deadlines.now)
        self.clock_watch.listeners.append(deadlines.clock_jumped)
        self._database = database
        self._deadlines = deadlines
        self._down_since = dict.fromkeys(shards.ids, 0.0)
        self._beat_until = {_TIMED_BEAT_SECONDS: 0.0, _IDLE_BEAT_SECONDS: 0.0}

    async def load(self) -> None:
        beats = await self._database.read(games.last_beats)
        for shard_id in self.shards.ids:
            with skipping_if_damaged(f"the heartbeat of shard {shard_id}"):
                self._down_since[shard_id] = float(beats.get(shard_id, 0))

    def was_up(self, guild_id: int, at: float) -> None:
        """A stored move shows its shard to have been up, perhaps after the last heartbeat."""
        shard_id = self.shards.of(guild_id)
        self._down_since[shard_id] = max(self._down_since[shard_id], at)

    def is_up(self, guild_id: int) -> bool:
        return self.shards.of(guild_id) not in self._down_since

    def down_since(self, shard_id: int) -> float | None:
        return self._down_since.get(shard_id)

    def mark_up(self, shard_id: int) -> None:
        self._down_since.pop(shard_id, None)

    def mark_down(self, shard_id: int, seconds_ago: float = 0) -> None:
        self._down_since.setdefault(shard_id, self._deadlines.now() - seconds_ago)

    def watch(self, until: float, *, closely: bool) -> None:
        """A game's clock runs until then, so heartbeats are stored until then. With no game, none are."""
        interval = _TIMED_BEAT_SECONDS if closely else _IDLE_BEAT_SECONDS
        self._beat_until[interval] = max(self._beat_until[interval], until)
        self._deadlines.set_no_later(self, self._deadlines.now() + interval, self.beat)

    async def beat(self) -> None:
        self.clock_watch.look()
        now = self._deadlines.now()
        for interval, until in self._beat_until.items():
            if now < until:
                self._deadlines.set_no_later(self, now + interval, self.beat)
        up = [shard_id for shard_id in self.shards.ids if shard_id not in self._down_since]
        await self._database.write(games.beat, up, now)
