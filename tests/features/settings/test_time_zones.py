from datetime import UTC, datetime

import pytest

from bot.errors import UserError
from bot.features.settings.time_zones import UnclearZone, read_zone, zone_names

WINTER = datetime(2026, 1, 15, tzinfo=UTC)
SUMMER = datetime(2026, 7, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("Europe/London", ["london", "EUROPE/LONDON", " uk ", "United Kingdom"]),
        ("America/New_York", ["new york", "america/new_york", "New-York"]),
        ("America/Sao_Paulo", ["São Paulo"]),
        ("America/Argentina/Buenos_Aires", ["buenos aires"]),
        ("Asia/Kolkata", ["india"]),
        ("Asia/Seoul", ["south korea"]),
        ("Asia/Singapore", ["singapore"]),
        ("US/Eastern", ["us/eastern"]),
        ("UTC", ["utc"]),
    ],
)
def test_zones(name, texts):
    assert {read_zone(text, WINTER).key for text in texts} == {name}


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("londn", "Europe/London"),
        ("EST", "America/New_York"),
        ("united states", "America/Chicago"),
        ("GMT+2", "Europe/Athens"),
        ("utc + 02:00", "Africa/Johannesburg"),
        ("UTC−3", "America/Sao_Paulo"),
        ("-5", "America/New_York"),
        ("GMT+5:30", "Asia/Kolkata"),
        ("gmt+5.5", "Asia/Kolkata"),
        ("GMT+0", "Europe/London"),
        ("USA", "America/Denver"),
        ("", "Europe/London"),
    ],
)
def test_an_unclear_zone_gets_suggestions(text, suggestion):
    with pytest.raises(UnclearZone) as unclear:
        read_zone(text, WINTER)
    assert suggestion in unclear.value.zones


@pytest.mark.parametrize("text", ["../zzz", "GMT+27"])
def test_an_unknown_zone_gets_a_way_out(text):
    with pytest.raises(UserError, match="big city"):
        read_zone(text, WINTER)


def test_an_offset_puts_first_the_zones_that_have_it_now():
    winter, summer = zone_names("GMT+2", WINTER), zone_names("GMT+2", SUMMER)
    assert winter.index("Europe/Athens") < winter.index("Europe/Madrid")
    assert summer.index("Europe/Madrid") < summer.index("Europe/Athens")
    assert "Etc/GMT+2" not in winter


def test_autocomplete_puts_the_likeliest_zone_first():
    assert zone_names("lon", WINTER)[0] == "Europe/London"
    assert zone_names("new y", WINTER) == ["America/New_York"]


@pytest.mark.parametrize("typed", ["", "a", "europe/", "america", "pst", "us", "GMT+2", "utc-4"])
def test_every_offered_zone_can_be_chosen(typed):
    names = zone_names(typed, WINTER)
    assert 0 < len(set(names)) == len(names) <= 25
    assert [read_zone(name, WINTER).key for name in names] == names
