"""Which servers belong to this process."""

from msgspec import Struct


class Shards(Struct, frozen=True):
    """How many shards there are, and which of them this process runs."""

    count: int = 1
    ids: tuple[int, ...] = (0,)

    def of(self, guild_id: int) -> int:
        """Give a server's shard, by Discord's own rule. DMs, whose guild is 0 here, go to shard 0."""
        return (guild_id >> 22) % self.count

    def owns(self, guild_id: int) -> bool:
        return self.of(guild_id) in self.ids
