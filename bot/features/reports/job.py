"""Builds a whole report in a child process. Keep its imports light: a teacher waits for each."""

import traceback
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from msgspec import Struct
from sqlalchemy import URL, exc

from bot.documents.charts import Bar, report_chart
from bot.documents.spreadsheet import csv_file
from bot.features.reports import history
from bot.features.reports.figures import Figures, Summary
from bot.features.reports.history import Scope
from bot.storage.database import StorageUnavailable, open_engine

_COLUMNS = (
    *("Student", "Word", "Goes", "Solved", "Missed", "Wrong tries", "Wrong answers"),
    *("Asked for meaning", "Hints", "Last played", "Note", "Discord id"),
)
_WEEKS_DRAWN = 53
# These keep a cell far below the 32,767 characters that Excel can hold.
_ANSWERS_IN_A_CELL = 50
_ANSWER_LENGTH = 200


class Report(Struct, frozen=True):
    """A summary, with its attachments."""

    summary: Summary
    chart: bytes | None = None
    chart_fault: str | None = None  # for the log
    table: bytes | None = None
    table_too_big: bool = False
    partly_erased: bool = False


def build_report(url: URL, scope: Scope, zone: ZoneInfo, title: str, room: int) -> Report:
    """`room` is how many bytes may be attached; with 0, only the summary is made."""
    figures = Figures(_read(url, scope), scope, zone)
    summary = figures.summary()
    if not room or not (summary.students or summary.absent):
        return Report(summary)
    chart = fault = None
    if summary.weeks:
        try:
            chart = _chart(title, summary)
        except Exception as error:  # the figures are worth having without it
            fault = "".join([*traceback.format_tb(error.__traceback__), type(error).__name__])
    table = csv_file(_rows(figures, zone))
    too_big = len(table) + len(chart or b"") > room
    return Report(summary, chart, fault, None if too_big else table, too_big)


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def _read(url: URL, scope: Scope) -> history.History:
    try:
        with open_engine(url).execution_options(only_reads=True).begin() as connection:
            return history.read(connection, scope)
    except (exc.OperationalError, exc.InterfaceError):
        raise StorageUnavailable from None


def _chart(title: str, summary: Summary) -> bytes:
    hardest = [
        Bar(each.entry.word, each.share.percent, f"{each.share.solved:,} of {each.share.goes:,}")
        for each in summary.hardest
    ]
    weeks = [Bar(short_date(monday), share.percent, "") for monday, share in summary.weeks[-_WEEKS_DRAWN:]]
    # One week makes no trend.
    return report_chart(title, hardest, weeks if len(weeks) > 1 or not hardest else [])


def _rows(figures: Figures, zone: ZoneInfo) -> Iterator[Sequence[str | int]]:
    yield _COLUMNS
    for user_id, word in sorted(figures.tallies, key=lambda key: (figures.by_name(key[0]), key[1])):
        tally = figures.tallies[user_id, word]
        yield (
            *(figures.name(user_id), figures.spelling(word)),
            *(tally.goes, tally.solved, tally.goes - tally.solved),
            *(len(tally.answers), _answers(tally.wrong_answers())),
            *(tally.asked, tally.hints, datetime.fromtimestamp(tally.last_at, zone).date().isoformat()),
            *("" if tally.goes else "Ended before they answered", _id_text(user_id)),
        )
    for user_id in figures.absent:
        yield figures.name(user_id), "", 0, 0, 0, 0, "", 0, 0, "", "Has not taken part", _id_text(user_id)


def _answers(answers: list[tuple[str, int]]) -> str:
    shown = [
        text[:_ANSWER_LENGTH] + (f" ×{times}" if times > 1 else "")
        for text, times in answers[:_ANSWERS_IN_A_CELL]
    ]
    if more := len(answers) - len(shown):
        shown.append(f"and {more} more")
    return " | ".join(shown)


def _id_text(user_id: int) -> str:
    # A spreadsheet would round a bare number to 15 digits.
    return f"id:{user_id}"
