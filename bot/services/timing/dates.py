"""Reads dates, times and weekdays as people type them. The caller supplies the present moment.

General date parsers settle on one reading and skip words they do not know. This one keeps every
reading, so that the caller can ask, and refuses text that it cannot account for.
"""

import contextlib
import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.errors import UserError

_EXAMPLES = "Try friday 5pm, tomorrow, 15 jan or 3d."
_LONGEST_TEXT = 100
_DAY = timedelta(days=1)
_WEEK = timedelta(weeks=1)
_YEAR = timedelta(days=366)
_END_OF_DAY = time(23, 59)

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_NAMED_DAYS = {"today": 0, "tonight": 0, "tomorrow": 1, "tmrw": 1, "day after tomorrow": 2, "yesterday": -1}
_NAMED_TIMES = {"noon": 12, "midday": 12, "12 noon": 12, "midnight": 0, "12 midnight": 0}
_EVERY_DAY = ("every day", "everyday", "each day", "daily", "all", "all days", "all week")
_DAY_GROUPS = {
    **dict.fromkeys(("weekday", "weekdays"), range(5)),
    **dict.fromkeys(("weekend", "weekends"), range(5, 7)),
}
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": _DAY, "w": _WEEK}

_SPAN = r"(\d+(?:\.\d+)?|an? |one ) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:(?:ee)?ks?)?)"
_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d)(?::00)?)? ?(am|pm)?")
_ORDINAL = r"(?:st|nd|rd|th)"
_WRITTEN_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)(?:[-/.](?P<year>\d{4}|\d\d)|\.)?",
    r"(?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[-/.](?P<year>\d{4}|\d\d))?",
    rf"(?P<day>\d\d?){_ORDINAL}?\.?[- ]?(?P<month>[a-z]{{3,}})(?:[- ](?P<year>\d{{4}}))?",
    rf"(?P<month>[a-z]{{3,}})[- ]?(?P<day>\d\d?){_ORDINAL}?(?:[- ](?P<year>\d{{4}}))?",
)


def read_when(text: str, now: datetime, zone: ZoneInfo) -> tuple[datetime, ...]:
    """The future instants that a due date may mean, in UTC, earliest first. If there are several, ask.

    A day with no time means 23:59. A span such as ``3d`` is elapsed time, counted from now.
    """
    now = now.astimezone(UTC)
    words = [word for word in _tidy(text).split() if word not in ("at", "on", "by", "due", "the", "of")]
    too_far = UserError(f"That is more than a year away. {_EXAMPLES}")
    try:
        readings = _exact_instant(" ".join(words), now, zone) or _calendar_instants(words, now, zone)
    except OverflowError:
        raise too_far from None
    if not readings:
        raise UserError(f"I could not read that as a date. {_EXAMPLES}")
    if max(readings) <= now:
        raise UserError(f"That time has already passed. {_EXAMPLES}")
    if usable := sorted(instant for instant in readings if now < instant <= now + _YEAR):
        return tuple(usable)
    raise too_far


def read_time_of_day(text: str) -> time:
    """Read a time of day. It is on the 24-hour clock, unless it says am or pm."""
    tidy = _tidy(text).removeprefix("at ")
    times = _clock_times(tidy)
    if len(times) == 1 or (times and not tidy.isdecimal()):
        return times[0]
    if times:
        raise UserError(f"Is that morning or evening? Type {int(tidy)}am or {int(tidy)}pm.")
    raise UserError("I could not read that as a time. Try 8:30, 17:00 or 5pm.")


def read_weekdays(text: str) -> frozenset[int]:
    """The days named, with Monday as 0. A range may run over the weekend."""
    unreadable = UserError("I could not read those days. Try mon-fri, every day, or mon, wed, fri.")
    ranges = re.sub(r" ?- ?| (?:to|through|thru|until) ", "-", _tidy(text))
    if ranges in _EVERY_DAY:
        return frozenset(range(7))
    days: set[int] = set()
    for part in re.findall(r"[^ /&+;]+", ranges):
        if part in _DAY_GROUPS:
            days.update(_DAY_GROUPS[part])
        elif part not in ("and", "every", "each", "all", "on", "from"):
            ends = [_weekday(name) for name in part.split("-")]
            known = [day for day in ends if day is not None]
            if known != ends:
                raise unreadable
            if len(known) == 2:
                days.update((known[0] + step) % 7 for step in range((known[1] - known[0]) % 7))
            days.update(known)
    if not days:
        raise unreadable
    return frozenset(days)


def next_occurrence(after: datetime, at: time, weekdays: frozenset[int], zone: ZoneInfo) -> datetime:
    """The first such time strictly after ``after``, in UTC.

    A time that the clocks repeat counts the first time round. One that they skip moves by the
    length of the gap, and stays on its day.
    """
    today = after.astimezone(zone).date()
    for day in (today + ahead * _DAY for ahead in range(15)):
        if day.weekday() in weekdays:
            instants = _instants_within(day, at, zone)
            if instants and instants[0] > after:
                return instants[0]
    raise ValueError("weekdays must hold a day from 0 to 6")


def _tidy(text: str) -> str:
    """Put a text in lower case with plain punctuation. An absurdly long one becomes empty, and so unreadable."""
    if len(text) > _LONGEST_TEXT:
        return ""
    text = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", text).casefold())
    text = re.sub(r"(?<![a-z])([ap])\.m\b", r"\1m", text)
    return " ".join(re.sub(r"(?<=[a-z])\.|[,@]", " ", text).split())


def _exact_instant(text: str, now: datetime, zone: ZoneInfo) -> set[datetime]:
    if stamp := re.fullmatch(r"<t:(-?\d+)(?::[a-z])?>", text):
        return {datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(stamp[1]))}
    if re.fullmatch(rf"(?:in |\+)?(?:{_SPAN}(?: and | )?)+(?:from now)?", text):
        spans = re.findall(_SPAN, text.replace(" and ", " "))
        lengths = (_UNITS[unit[0]] * (1 if n[0].isalpha() else float(n)) for n, unit in spans)
        return {now + sum(lengths, timedelta())}
    if iso := re.fullmatch(r"(\d{4}-\d\d-\d\d[t ]\d\d:[\d:.]+) ?(z|utc|[-+][\d:]+)?", text):
        with contextlib.suppress(ValueError):
            moment = datetime.fromisoformat((iso[1] + (iso[2] or "").replace("utc", "z")).upper())
            if moment.tzinfo:
                return {moment.astimezone(UTC)}
            return set(_instants(moment.date(), moment.time(), zone))
    return set()


def _calendar_instants(words: list[str], now: datetime, zone: ZoneInfo) -> set[datetime]:
    """Every way to read the words as a day, a time, or both in either order."""
    today, text = now.astimezone(zone).date(), " ".join(words)
    found = {end for day in _days(text, today) for end in _day_end(day, zone)}
    if not text.isdecimal():  # a number alone could be an hour, a date or a count of days
        for at in _due_times(text):
            coming = [instant for instant in _due_instants(today, at, zone) if instant > now]
            found.update(coming or _due_instants(today + _DAY, at, zone))
    for cut in range(1, len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        for day_text, time_text in ((head, tail), (tail, head)):
            times = _due_times(time_text)
            if day_text == "tonight":
                times = [_in_the_evening(at, time_text) for at in times]
            for day in _days(day_text, today) if times else ():
                found.update(instant for at in times for instant in _due_instants(day, at, zone))
    return found


def _instants(day: date, at: time, zone: ZoneInfo) -> list[datetime]:
    """Place a time on a day, with the offset before a clock change and after it: mostly the same instant."""
    return [datetime.combine(day, at.replace(fold=fold), zone).astimezone(UTC) for fold in (0, 1)]


def _instants_within(day: date, at: time, zone: ZoneInfo) -> list[datetime]:
    return [instant for instant in _instants(day, at, zone) if instant.astimezone(zone).date() == day]


def _day_end(day: date, zone: ZoneInfo) -> list[datetime]:
    return _instants_within(day, _END_OF_DAY, zone)[-1:]


def _due_instants(day: date, at: time | None, zone: ZoneInfo) -> list[datetime]:
    return _day_end(day, zone) if at is None else _instants(day, at, zone)


def _clock_times(text: str) -> list[time]:
    """Read a time on the 24-hour clock, then in the other half of the day if the writer may have meant that."""
    if text in _NAMED_TIMES:
        return [time(_NAMED_TIMES[text])]
    if not (clock := _CLOCK.fullmatch(text)):
        return []
    hour, minute = int(clock[1]), int(clock[2] or 0)
    if hour > 23 or minute > 59 or (clock[3] and not 1 <= hour <= 12):
        return []
    if clock[3]:
        return [time(hour % 12 + (12 if clock[3] == "pm" else 0), minute)]
    # 8:30 is a school morning, but little is ever due at 3:30 in the night.
    doubtful = 1 <= hour <= 6 and len(clock[1]) == 1 if clock[2] else 1 <= hour <= 11
    return [time(hour, minute), time(hour + 12, minute)] if doubtful else [time(hour, minute)]


def _due_times(text: str) -> list[time | None]:
    """Read the times that a deadline may mean. None is the end of the day, as in "Friday midnight"."""
    return [None] if text in ("midnight", "12 midnight", "24:00", "night") else [*_clock_times(text)]


def _in_the_evening(at: time | None, text: str) -> time | None:
    if at is None or at.hour == 12:
        return None
    return at if text.endswith("am") or at.hour == 0 else at.replace(hour=at.hour % 12 + 12)


def _place(word: str, names: tuple[str, ...], shortest: int) -> int | None:
    places = (place for place, name in enumerate(names) if name.startswith(word))
    return next(places, None) if len(word) >= shortest else None


def _weekday(word: str) -> int | None:
    return _place(word.removesuffix("s") if len(word) > 3 else word, _WEEKDAYS, 2)


def _days(text: str, today: date) -> list[date]:
    if text in _NAMED_DAYS:
        return [today + _NAMED_DAYS[text] * _DAY]
    if ahead := re.fullmatch(r"(?:in )?(\d+) ?(d(?:ays?)?|w(?:eeks?)?)", text):
        return [today + int(ahead[1]) * _UNITS[ahead[2][0]]]
    named = re.fullmatch(r"(?:(this|next) )?([a-z]+)(?: (.+))?", text)
    if not named or (weekday := _weekday(named[2])) is None:
        return _dates(text, today)
    if named[3]:
        # "friday 5" is also Friday the 5th, if there is one coming.
        dates = _dates(f"{named[3]}th" if named[3].isdecimal() else named[3], today)
        matching = [day for day in dates if day.weekday() == weekday]
        if dates and not matching and re.search(r"[a-z]{3}|/|-", named[3]):
            raise UserError(f"That date is not a {_WEEKDAYS[weekday].title()}. Check the day and the date.")
        return matching
    coming = today + (weekday - today.weekday()) % 7 * _DAY
    if coming == today:
        return {"this": [today], "next": [today + _WEEK]}.get(named[1], [today, today + _WEEK])
    return [coming, coming + _WEEK] if named[1] == "next" else [coming]


def _dates(text: str, today: date) -> list[date]:
    if ordinal := re.fullmatch(rf"(\d\d?){_ORDINAL}", text):
        coming = (today + ahead * _DAY for ahead in range(62))
        return [day for day in coming if day.day == int(ordinal[1])][:1]
    found = []
    for pattern in _WRITTEN_DATES:
        if parts := re.fullmatch(pattern, text):
            month = (
                int(parts["month"]) - 1 if parts["month"].isdecimal() else _place(parts["month"], _MONTHS, 3)
            )
            if month is not None:
                found += _in_year(parts["year"], month + 1, int(parts["day"]), today)
    return found


def _in_year(year: str | None, month: int, day: int, today: date) -> list[date]:
    """Find that date, if it exists. With no year it is the next, but one just gone is taken for a slip."""
    years = [int(year) + (2000 if len(year) == 2 else 0)] if year else range(today.year - 1, today.year + 9)
    for candidate in years:
        with contextlib.suppress(ValueError):
            found = date(candidate, month, day)
            if year or found >= today - _WEEK:
                return [found]
    return []
