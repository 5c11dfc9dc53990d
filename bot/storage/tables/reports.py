"""The hardest words of recent reports, kept for the button that makes them a list."""

from sqlalchemy import Column, Double, LargeBinary, Table

from bot.storage.tables._base import id_column, metadata

report_words = Table(
    "report_words",
    metadata,
    id_column("guild_id", key=True),
    id_column("id", key=True),
    Column("words", LargeBinary, nullable=False),
    Column("at", Double, nullable=False),
)
