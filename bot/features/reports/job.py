"""Builds a whole report in a child process. Keep its imports light: a teacher waits for each."""

import traceback
from collections.abc import Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Struct
from sqlalchemy import URL, exc

from bot.documents.charts import Bar, report_chart
from bot.documents.spreadsheet import csv_file
from bot.features.reports import gradebook, history
from bot.features.reports.figures import Figures, Summary, id_text, short_date
from bot.features.reports.history import Scope
from bot.storage.database import StorageUnavailable, open_engine

_COLUMNS = (
    *("Student", "Word", "Goes", "Solved", "Missed", "Wrong tries", "Wrong answers"),
    *("Asked for meaning", "Hints", "Last played", "Note", "Discord id"),
)
_ABSENT = "Has not taken part"
_NOT_DEALT = "Not counted: still open, cut off, or a lost race"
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
    gradebook: bytes | None = None
    table_too_big: bool = False
    partly_erased: bool = False


def build_report(url: URL, scope: Scope, zone: ZoneInfo, title: str, room: int) -> Report:
    """`room` is how many bytes may be attached; with 0, only the summary is made."""
    played = _read(url, scope)
    figures = Figures(played, scope, zone)
    summary = figures.summary()
    if not room or not (figures.whole_work or summary.absent):
        return Report(summary)
    chart = fault = None
    if summary.weeks:
        try:
            chart = _chart(title, summary)
        except Exception as error:  # the figures are worth having without it
            fault = "".join([*traceback.format_tb(error.__traceback__), type(error).__name__])
    marks, table = csv_file(gradebook.rows(played, figures, zone)), csv_file(_rows(figures, zone))
    room -= len(chart or b"") + len(marks)
    too_big = len(table) > room
    return Report(summary, chart, fault, None if too_big else table, marks if room >= 0 else None, too_big)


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
    absent, listed = set(figures.absent), {user_id for user_id, _ in figures.tallies}
    for user_id, word in sorted(figures.tallies, key=lambda key: (figures.by_name(key[0]), key[1])):
        tally = figures.tallies[user_id, word]
        yield (
            *(figures.name(user_id), figures.spelling(word)),
            *(tally.goes, tally.solved, tally.goes - tally.solved),
            *(len(tally.answers), _answers(tally.wrong_answers())),
            *(tally.asked, tally.hints, datetime.fromtimestamp(tally.last_at, zone).date().isoformat()),
            *(_ABSENT if user_id in absent else "" if tally.goes else _NOT_DEALT, id_text(user_id)),
        )
    for user_id in figures.absent:
        if user_id not in listed:
            yield figures.name(user_id), "", 0, 0, 0, 0, "", 0, 0, "", _ABSENT, id_text(user_id)


def _answers(answers: list[tuple[str, int]]) -> str:
    shown = [
        text[:_ANSWER_LENGTH] + (f" ×{times}" if times > 1 else "")
        for text, times in answers[:_ANSWERS_IN_A_CELL]
    ]
    if more := len(answers) - len(shown):
        shown.append(f"and {more} more")
    return " | ".join(shown)
