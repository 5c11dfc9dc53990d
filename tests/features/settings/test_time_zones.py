import pytest

from bot.errors import UserError
from bot.features.settings.time_zones import read_zone, zone_names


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
    assert {read_zone(text).key for text in texts} == {name}


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("londn", "Europe/London"),
        ("EST", "America/New_York"),
        ("united states", "America/Chicago"),
        ("GMT+2", "big city"),
        ("utc+2", "big city"),
        ("USA", "America/Denver"),
        ("../zzz", "big city"),
        ("", "Europe/London"),
    ],
)
def test_an_unclear_zone_gets_suggestions(text, suggestion):
    with pytest.raises(UserError, match=suggestion):
        read_zone(text)


def test_autocomplete_puts_the_likeliest_zone_first():
    assert zone_names("lon")[0] == "Europe/London"
    assert zone_names("new y") == ["America/New_York"]


@pytest.mark.parametrize("typed", ["", "a", "europe/", "america", "pst", "us"])
def test_every_offered_zone_can_be_chosen(typed):
    names = zone_names(typed)
    assert 0 < len(set(names)) == len(names) <= 25
    assert [read_zone(name).key for name in names] == names
