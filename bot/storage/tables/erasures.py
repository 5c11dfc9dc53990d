"""Requests to erase a person's data that are not finished yet."""

from sqlalchemy import Table

from bot.storage.tables._base import id_column, metadata

# Only the process that runs a server's games can take a person out of them. It then removes the row.
erasures = Table("erasures", metadata, id_column("guild_id", key=True), id_column("user_id", key=True))
