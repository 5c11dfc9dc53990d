"""Reads one table: finds its header, chooses its columns, sets its headings apart and collects its entries."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.importers import model
from bot.importers.cells import script_of
from bot.importers.model import Choices, Layout, LineWarning, Row, Table, quoted
from bot.importers.table.collect import Collector
from bot.importers.table.columns import choose_layout
from bot.importers.table.headers import Header, find_header, role_of
from bot.importers.table.headings import is_section, judge_rows
from bot.importers.table.pairs import split_hints_from_pairs
from bot.importers.table.profiles import Column, profile_columns, sample_rows
from bot.importers.table.quizzes import read_quiz
from bot.importers.table.rows import collect_cells, collect_exported, collect_rows, has_partners
from bot.importers.table.shapes import (
    is_word_grid,
    split_in_twos,
    stack_repeated_columns,
    stack_under_headings,
)
from bot.importers.table.spills import rejoined, with_endings_joined
from bot.importers.table.units import Units, units_by_heading, with_column_units, with_sheet_unit


class TableSummary(Struct, frozen=True):
    """How a table was read. With no `layout`, every cell was a word. `not_entries` includes the lines kept."""

    source: str
    header: Row | None
    columns: tuple[model.Column, ...]
    layout: Layout | None
    not_entries: list[Row]
    shape: tuple[str, ...]


def read_table(
    table: Table,
    choices: Choices,
    keeps: Callable[[Row], bool],
    first: TableSummary | None,
    collector: Collector,
) -> TableSummary | None:
    """Read one table's entries.

    None if there is only a header. The teacher's columns are those of the `first` table that was read.
    """
    warnings = collector.warnings
    if quiz := read_quiz(table, warnings):
        table = replace(quiz, unit=table.unit)
    found = Header(table.header, table.rows) if table.header else find_header(table.rows, keeps, warnings)
    header, rows = found.row, found.below
    if not rows:
        return None
    if header and not choices.only_words and (stacked := stack_under_headings(header, rows)):
        message = "I took the columns under each heading as words and meanings. If not, choose words only."
        warnings.append(LineWarning(header.line, message))
        header, rows = None, stacked
    elif choices.side_by_side and (twos := split_in_twos(rows)) is not rows:
        header, rows = None, twos
    elif header:
        header, rows = stack_repeated_columns(header, rows, found.above[-1] if found.above else None)
    else:
        rows = split_hints_from_pairs(rows)
    if not table.exported:
        rows = with_endings_joined(rows, header)
    table, sample = replace(table, rows=rows), sample_rows(rows)
    columns = profile_columns(sample, header)
    if first:
        choices = _carried_over(choices, first, header, len(columns))

    layout = None
    if is_exact := table.exported and choices.leaves_columns:
        layout = _export_layout(table)
    elif not (choices.only_words or (choices.leaves_columns and is_word_grid(table, header, warnings))):
        guesses: list[LineWarning] = []
        layout = choose_layout(table, columns, sample, choices, guesses)
        if first and not header and (above := _layout_above(first, columns, layout)):
            message = "This has no header, so I read it like the first. If its columns differ, add a header."
            layout, guesses = above, [LineWarning(rows[0].line, message)]
        warnings += guesses
    headings: list[Row] = []
    if not table.exported:
        rows, headings = _split_at_headings(rows, found, layout, keeps, warnings)
    if layout:
        rows = rejoined(rows, layout, loose=table.loose, warnings=warnings)
    if layout and layout.unit is not None:
        rows = with_column_units(rows, layout.unit, warnings, fill_down=not table.exported)
    if table.unit:
        rows = with_sheet_unit(rows, table.unit)

    if layout is None:
        names_units = header is not None and all(role_of(name) in (None, "other") for name in header.cells)
        collect_cells(rows, header if names_units else None, collector)
    elif is_exact:
        collect_exported(rows, layout, collector)
    else:
        collect_rows(rows, header, layout, collector)
    roles = {getattr(layout, role, None): role for role in model.Role}
    labels = tuple(
        model.Column(
            model.shortened(c.name),
            model.shortened("".join(c.values[:1])),
            roles.get(c.index, model.Role.UNUSED),
        )
        for c in columns
    )
    not_entries = [*found.above, *found.doubtful, *headings]
    return TableSummary(table.source, header, labels, layout, not_entries, _shape(columns))


def _shape(columns: Sequence[Column]) -> tuple[str, ...]:
    """Each column's usual script, or "" if it holds no text."""
    return tuple(Counter(map(script_of, c.values)).most_common(1)[0][0] if c.is_text else "" for c in columns)


def _layout_above(first: TableSummary, columns: Sequence[Column], own: Layout) -> Layout | None:
    """The layout that the first table's header gave it, if this table looks the same but was read otherwise."""
    above = first.layout
    if not (first.header and above) or own.scramble is not None or first.shape != _shape(columns):
        return None
    return above if (above.word, above.meaning) != (own.word, own.meaning) else None


def _export_layout(table: Table) -> Layout:
    assert table.header is not None
    places = {name: column for column, name in enumerate(table.header.cells)}
    return Layout(**places, width=len(places))


def _carried_over(choices: Choices, first: TableSummary, header: Row | None, width: int) -> Choices:
    """The teacher's columns in another sheet: by name if both have headers, and otherwise by position."""

    def here(column: int | None) -> int | None:
        if column is None or column < 0:
            return column
        if header and first.header:
            names, name = (
                [cell.casefold() for cell in header.cells[:width]],
                first.header.cell(column).casefold(),
            )
            return names.index(name) if name in names else None
        return column if column < width else None

    return replace(
        choices, word_column=here(choices.word_column), meaning_column=here(choices.meaning_column)
    )


def _split_at_headings(
    rows: Sequence[Row],
    found: Header,
    layout: Layout | None,
    keeps: Callable[[Row], bool],
    warnings: list[LineWarning],
) -> tuple[list[Row], list[Row]]:
    """The rows that hold entries, each in the unit of the heading above it, and the headings."""
    word = layout.word if layout else 0
    first_column = min(word, layout.scramble) if layout and layout.scramble is not None else word
    # The first unit's heading may stand above the header.
    above = [row for row in found.above[-1:] if not keeps(row) and (found.repeats or is_section(row.text))]
    rows = [*above, *rows]
    verdicts = judge_rows(rows, first_column, layout is not None and has_partners(rows, layout), found.row)
    verdicts[: len(above)] = ["title"] * len(above)
    if layout and layout.unit is not None:
        # A row with only a unit in it is left for the unit column to read.
        verdicts[len(above) :] = [
            "entry" if row.cell(layout.unit) and (row.filled == 1 or row.cell(word)) else verdict
            for row, verdict in zip(rows[len(above) :], verdicts[len(above) :], strict=True)
        ]
    headings = [index for index, verdict in enumerate(verdicts) if verdict in ("title", "heading")]
    left_out = {index for index in headings if not keeps(rows[index])}
    starts = units_by_heading(rows, sorted(left_out))
    entries = [_as_entry(row, word) for row in found.above if keeps(row)]
    units: Units = ()
    for index, (row, verdict) in enumerate(zip(rows, verdicts, strict=True)):
        if index in left_out:
            units = starts.get(index, units)
            is_clear = verdict == "title" and (index in starts or not entries)
            if not is_clear:
                outcome = "made it a unit" if index in starts else "left it out"
                warnings.append(
                    LineWarning(row.line, f"{quoted(row.text)} looks like a heading, so I {outcome}.")
                )
            continue
        if verdict == "doubtful":
            warnings.append(LineWarning(row.line, f"{quoted(row.text)} may be a title, but I kept it."))
        elif verdict != "entry":
            row = _as_entry(row, word)
        entries.append(replace(row, units=units) if units and not row.units else row)
    return entries, [rows[index] for index in headings[len(above) :]]


def _as_entry(row: Row, word: int) -> Row:
    """Make a kept heading a word, in whichever column it stood."""
    return replace(row, cells=(*[""] * word, row.text.lstrip("# ")), gaps=()) if row.filled == 1 else row
