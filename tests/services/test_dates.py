from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.services.timing.dates import (
    next_occurrence,
    read_time_of_day,
    read_weekdays,
    read_when,
)

NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2027, 1, 6, 15, tzinfo=UTC)  # a Wednesday, 10:00 in New York
EVERY_DAY = frozenset(range(7))


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def local_readings(text):
    instants = read_when(text, NOW, NEW_YORK)
    assert all(instant.tzinfo is UTC for instant in instants)
    return [f"{instant.astimezone(NEW_YORK):%m-%d %H:%M}" for instant in instants]


CLEAR = {
    "01-08 17:00": "friday 5pm|fri 17:00|5 P.M. on Friday|by Fri. at 5pm|this friday 17|in 2 days at 5pm"
    "|fri 8 jan 5pm|friday, january 8th @ 5pm|friday 17.00|ｆｒｉ １７:００",
    "01-08 23:59": "friday|friday midnight|friday night|the 8th|friday 8th|day after tomorrow",
    "01-09 10:00": "3d|in 3 days|3 days from now|72h|2 days and 24 hours",
    "01-06 12:00": "2h|noon|120 mins",
    "01-06 11:30": "90m|1h30m|1.5h|in an hour and 30 minutes",
    "01-13 10:00": "1w|in a week",
    "01-13 09:00": "wednesday 9am|next wed 9am",
    "01-07 23:59": "tomorrow|thurs",
    "01-07 12:00": "tomorrow noon|tomorrow 12pm|12 noon tomorrow",
    "01-07 08:30": "8:30|tomorrow 8:30|8.30am",
    "01-06 17:00": "5pm|today 17:00|tonight at 5",
    "01-06 20:30": "tonight 8:30",
    "01-06 23:59": "today|tonight|midnight|6 jan",
    "01-15 23:59": "2027-01-15|15 jan|15.1.2027|15/1|1/15|15/01/27|15th of January 2027|15-Jan-2027|15.1.",
    "01-15 09:00": "2027-01-15 09:00|2027-01-15T14:00Z|2027-01-15T15:00:00+01:00|2027-01-15 14:00 UTC"
    "|2027-01-15 9am",
    "01-15 17:30": "Jan 15th 5:30 pm|Jan 15, 2027 5:30pm",
    "01-15 03:00": "<t:1800000000:F>|<t:1800000000>",
    "04-04 23:59": "4/4",
    "12-01 23:59": "1 dec",
}


@pytest.mark.parametrize(
    ("text", "meant"), [(t, meant) for meant, ts in CLEAR.items() for t in ts.split("|")]
)
def test_a_clear_date_has_one_reading(text, meant):
    assert local_readings(text) == [meant]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("03/04", ["03-04 23:59", "04-03 23:59"]),
        ("3.4.2027 9am", ["03-04 09:00", "04-03 09:00"]),
        ("friday 5", ["01-08 05:00", "01-08 17:00", "02-05 23:59"]),  # 5 February is a Friday
        ("thursday 5", ["01-07 05:00", "01-07 17:00"]),
        ("tomorrow 3:30", ["01-07 03:30", "01-07 15:30"]),
        ("wednesday", ["01-06 23:59", "01-13 23:59"]),
        ("next friday", ["01-08 23:59", "01-15 23:59"]),
        ("15.01", ["01-06 15:01", "01-15 23:59"]),
        ("2027-11-07 01:30", ["11-07 01:30", "11-07 01:30"]),
        ("14 march 2:30am", ["03-14 01:30", "03-14 03:30"]),
    ],
)
def test_an_ambiguous_date_gives_every_reading(text, readings):
    assert local_readings(text) == readings


REFUSED = {
    "could not read": "|5|soon|31 feb|13/13|friday 25:00|friday 13pm|friday 5pm PST|last friday|3 months|jan"
    "|2027-02-30 09:00|tomorrow morning|-3d|1,5h|" + "1d" * 500,
    "already passed": "yesterday|today 9am|6 jan 9am|5 jan|31 dec|2020-01-01|0m|<t:5>",
    "more than a year": "2029-01-01|60w|29 feb|99999999999999d|<t:99999999999999999>|9999-12-31",
    "not a Monday": "monday 15 jan|mon 15/1 5pm",
}


@pytest.mark.parametrize(("text", "why"), [(t, why) for why, ts in REFUSED.items() for t in ts.split("|")])
def test_a_refusal_names_its_cause(text, why):
    with pytest.raises(UserError, match=why):
        read_when(text, NOW, NEW_YORK)


def test_today_is_the_day_in_the_zone():
    assert read_when("today", NOW, ZoneInfo("Pacific/Auckland")) == (utc("2027-01-07 10:59"),)


def test_a_day_ends_once_where_its_last_hour_repeats():
    assert read_when("2027-04-03", NOW, ZoneInfo("America/Santiago")) == (utc("2027-04-04 03:59"),)


PIECES = "fri next 5 pm 15 jan 2027 0000 9999 / . - : T Z + d h in a noon 31 th <t: > ٣ ² tonight"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=7).map("".join) | st.text())
def test_any_text_is_refused_or_read_as_the_coming_year(text):
    try:
        readings = read_when(text, NOW, NEW_YORK)
    except UserError as error:
        assert "Try" in str(error) or "Check" in str(error)
    else:
        assert list(readings) == sorted(set(readings))
        assert NOW < readings[0] <= readings[-1] <= NOW + timedelta(days=366)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *[("8:30", "08:30"), ("08:30", "08:30"), ("5:30", "05:30"), ("17:00", "17:00"), ("17", "17:00")],
        *[("5pm", "17:00"), ("12am", "00:00"), ("12 PM", "12:00"), ("noon", "12:00"), ("8.15", "08:15")],
    ],
)
def test_times_of_day(text, meant):
    assert read_time_of_day(text) == time.fromisoformat(meant)


@pytest.mark.parametrize("text", ["5", "", "24:00", "8:60", "13pm", "morning"])
def test_unclear_times_are_refused_with_an_example(text):
    with pytest.raises(UserError, match="5pm"):
        read_time_of_day(text)


@pytest.mark.parametrize(
    ("days", "texts"),
    [
        ({0, 1, 2, 3, 4}, ["mon-fri", "weekdays", "Monday to Friday", "mon – fri", "all weekdays"]),
        ({0, 2, 4}, ["mon, wed, fri", "Mondays, Weds and Fridays", "mo/we/fr", "mon-wed-fri"]),
        ({6, 0, 1, 2, 3}, ["sun-thu", "sun, mon-thurs"]),
        ({1}, ["every tues", "tue-tue"]),
        (EVERY_DAY, ["every day", "Daily", "weekdays and weekends"]),
    ],
)
def test_weekdays(days, texts):
    assert [read_weekdays(text) for text in texts] == [days] * len(texts)


@pytest.mark.parametrize("text", ["", "t", "mon-", "mon, funday", "every day except fri", "every"])
def test_unclear_weekdays_are_refused(text):
    with pytest.raises(UserError, match="mon-fri"):
        read_weekdays(text)


@pytest.mark.parametrize(
    ("after", "at", "days", "meant"),
    [
        ("2027-01-08 13:29", time(8, 30), range(5), "2027-01-08 13:30"),
        ("2027-01-08 13:30", time(8, 30), range(5), "2027-01-11 13:30"),
        ("2027-01-08 13:30", time(8, 30), [4], "2027-01-15 13:30"),
        ("2027-03-14 05:00", time(2, 30), range(7), "2027-03-14 07:30"),
        ("2027-11-07 04:00", time(1, 30), range(7), "2027-11-07 05:30"),
        ("2027-11-07 06:10", time(1, 30), range(7), "2027-11-08 06:30"),
    ],
)
def test_next_occurrence(after, at, days, meant):
    for moment in (utc(after), utc(after).astimezone(NEW_YORK)):
        assert next_occurrence(moment, at, frozenset(days), NEW_YORK) == utc(meant)


@pytest.mark.parametrize("name", ["Europe/London", "America/Santiago", "America/Nuuk", "Australia/Lord_Howe"])
@pytest.mark.parametrize("at", [time(0), time(1, 30), time(2, 15), time(23, 30)])
def test_every_day_of_a_year_gets_exactly_one_occurrence(name, at):
    zone, moment, days = ZoneInfo(name), NOW, []
    for _ in range(366):
        moment = next_occurrence(moment, at, EVERY_DAY, zone)
        days.append(moment.astimezone(zone).toordinal())
    assert days == list(range(days[0], days[0] + 366))
