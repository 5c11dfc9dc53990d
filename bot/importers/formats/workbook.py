"""Excel and LibreOffice workbooks."""

import io
from datetime import time

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.errors import UserError
from bot.importers.cells import tidy, visible
from bot.importers.formats.workbook_limits import refuse_oversized
from bot.importers.limits import MAX_ROWS, refusal, refuse_count
from bot.importers.model import LineWarning, Row, Table, quoted, share, spread


def read_workbook(data: bytes, warnings: list[LineWarning]) -> Table:
    try:
        refuse_oversized(data)
        sheets = _sheets(data)
    except (UserError, KeyboardInterrupt, SystemExit):
        raise
    # A damaged file fails in many ways, and a panic in calamine is not even an Exception.
    except BaseException as error:
        raise refusal("This workbook is damaged. Open it and save it again, as .xlsx or CSV.") from error
    if not sheets:
        return Table([], "")
    # A cover sheet of instructions has few rows, or one column.
    tabular = [name for name, rows in sheets.items() if len(rows) > 1 and _is_tabular(rows)]
    name = tabular[0] if tabular else max(sheets, key=lambda name: len(sheets[name]))
    if others := [quoted(other) for other in sheets if other != name]:
        message = (
            f"I read only the sheet {quoted(name)}, not {', '.join(others[:5])}. Send each as its own file."
        )
        warnings.append(LineWarning(sheets[name][0].line, message))
    return Table(sheets[name], f"the sheet {quoted(name)}")


def _is_tabular(rows: list[Row]) -> bool:
    return share([row.filled > 1 for row in spread(rows)]) >= 0.5


def _sheets(data: bytes) -> dict[str, list[Row]]:
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        sheets = {
            sheet.name: _rows(workbook.get_sheet_by_name(sheet.name))
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    return {name: rows for name, rows in sheets.items() if rows}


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
