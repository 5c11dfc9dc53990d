"""Turns the file a teacher already has into entries and warnings."""

from bot.importers.export import export_csv
from bot.importers.formats.decoding import encoding_options
from bot.importers.formats.signatures import is_workbook
from bot.importers.limits import MAX_BYTES, MAX_ENTRIES, oversized_workbook, refuse_size
from bot.importers.model import NO_COLUMN, Choices, LineWarning, Reading
from bot.importers.reader import read_word_list
from bot.importers.table.collect import clean_entry

__all__ = [
    "MAX_BYTES",
    "MAX_ENTRIES",
    "NO_COLUMN",
    "Choices",
    "LineWarning",
    "Reading",
    "clean_entry",
    "encoding_options",
    "export_csv",
    "is_workbook",
    "oversized_workbook",
    "read_word_list",
    "refuse_size",
]
