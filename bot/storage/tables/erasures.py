"""Erasing that has been asked for and is not finished."""

from sqlalchemy import Table

from bot.storage.tables._base import id_column, metadata

# Only the process that runs a server's games can take a person out of them. It then removes the row.
erasures = Table("erasures", metadata, id_column("guild_id", key=True), id_column("user_id", key=True))
