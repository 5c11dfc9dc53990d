"""Excel and LibreOffice workbooks.

Calamine allocates the whole rectangle around a sheet's cells, so a tiny file can ask for gigabytes and abort
the process. Read a user's workbook through `bot.services.reading`, which caps the memory.
"""

import io
from datetime import time

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.errors import UserError
from bot.importers.cells import tidy, visible
from bot.importers.formats.archives import open_archive
from bot.importers.formats.signatures import COPY_THE_WORDS, ZIP, refuse_other_archives
from bot.importers.limits import MAX_CELLS, MAX_ROWS, oversized_workbook, refusal, refuse_count
from bot.importers.model import LineWarning, Row, Table, quoted, share, spread

# A sheet is a table when this share of its rows has more than one cell.
_TABULAR_SHARE = 0.5
_SHEETS_NAMED = 5


def read_workbook(data: bytes, warnings: list[LineWarning]) -> Table:
    try:
        if data.startswith(ZIP):
            with open_archive(data) as archive:
                refuse_other_archives(archive)
        sheets = _sheets(data)
    except (UserError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # A damaged file fails in many ways, and a panic in calamine is not even an Exception.
    except BaseException as error:
        raise _unreadable(data, error) from error
    if not sheets:
        return Table([], "")
    # A cover sheet of instructions has few rows, or one column.
    tabular = [name for name, rows in sheets.items() if len(rows) > 1 and _is_tabular(rows)]
    name = tabular[0] if tabular else max(sheets, key=lambda name: len(sheets[name]))
    if others := [quoted(other) for other in sheets if other != name]:
        unread = ", ".join(others[:_SHEETS_NAMED])
        message = f"I read only the sheet {quoted(name)}, not {unread}. Send each as its own file."
        warnings.append(LineWarning(sheets[name][0].line, message))
    return Table(sheets[name], f"the sheet {quoted(name)}")


def _is_tabular(rows: list[Row]) -> bool:
    return share([row.filled > 1 for row in spread(rows)]) >= _TABULAR_SHARE


def _unreadable(data: bytes, error: BaseException) -> UserError:
    if "Cell limit" in str(error):
        return oversized_workbook()
    if data.startswith(ZIP):
        # For an .ods file, calamine reports its own cell limit as an unknown format.
        return refusal(
            f"This workbook is damaged, has a password, or is too big: the limit is {MAX_CELLS:,} cells. "
            "Copy the words to a new workbook, and send that."
        )
    # Old Word and PowerPoint files, and Office files with a password, start with the same bytes as .xls.
    return refusal(f"This Office file has a password, is damaged or is not a workbook. {COPY_THE_WORDS}")


def _sheets(data: bytes) -> dict[str, list[Row]]:
    sheets, cells = {}, 0
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name)
                cells += sheet.height * sheet.width
                if cells > MAX_CELLS:
                    raise oversized_workbook()
                if rows := _rows(sheet):
                    sheets[about.name] = rows
    return sheets


def _rows(sheet: CalamineSheet) -> list[Row]:
    if sheet.start is None:
        return []
    rows = []
    for line, values in enumerate(sheet.to_python(), sheet.start[0] + 1):
        cells = [_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, tuple(cells)))
            refuse_count(len(rows), MAX_ROWS, "rows")
    return rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return tidy(value if value.isascii() and value.isprintable() else visible(value))
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, time) and not value.second:
        return f"{value:%H:%M}"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
