"""Private. Turns the file a teacher already has into entries and warnings."""

from bot.importers.export import export_csv
from bot.importers.formats.containers import is_container
from bot.importers.formats.decoding import encoding_options
from bot.importers.limits import MAX_BYTES, MAX_ENTRIES, MAX_UPLOAD_BYTES, oversized_container, refuse_size
from bot.importers.model import (
    CHOOSABLE_ROLES,
    NO_COLUMN,
    Answer,
    Cause,
    Choices,
    Column,
    Doubt,
    LeftOutLine,
    LineWarning,
    Part,
    Question,
    Reading,
    Role,
)
from bot.importers.reader import read_word_list
from bot.importers.table.collect import clean_entry
from bot.importers.table.shapes import FEWEST_SIDE_BY_SIDE

__all__ = [
    "CHOOSABLE_ROLES", "FEWEST_SIDE_BY_SIDE", "MAX_BYTES", "MAX_ENTRIES", "MAX_UPLOAD_BYTES", "NO_COLUMN",
    "Answer", "Cause", "Choices", "Column", "Doubt", "LeftOutLine", "LineWarning", "Part", "Question",
    "Reading", "Role", "clean_entry", "encoding_options", "export_csv", "is_container",
    "oversized_container", "read_word_list", "refuse_size",
]  # fmt: skip
