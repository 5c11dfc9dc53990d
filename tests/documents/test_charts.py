import io

import pytest
from PIL import Image, ImageChops

from bot.documents.charts import Bar, report_chart, standings_chart
from bot.documents.fonts import REGULAR, colour_font_for, font_for

GOLD, BLUE = (255, 200, 61), (127, 156, 245)
SCRIPTS = ["الصف السابع", "שָׁלוֹם", "हिन्दी", "ภาษาไทย", "日本語", "한국어", "اردو ہے", "🍎 8b 🇬🇧", "❤️"]
ODD_TEXT = [
    r"$\bad{$",
    "a\nb\x00\u202e",
    "\ud800",
    "",
    "\u200d",
    "e" + "\u0301" * 50,
    "\U000e0100",
    "w" * 999,
]


def picture(png):
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGB")


def with_label(label):
    return standings_chart("Match", [Bar("first", 9, "90% right"), Bar(label, 5, "50% right")])


def bars_in(png):
    """The colour and length in dots of each bar, from the top."""
    image, bars, previous = picture(png), [], None
    for y in range(image.height):
        row = image.crop((0, y, image.width, y + 1))
        colour = row.getpixel((117, 0))
        length = {shade: count for count, shade in row.getcolors(image.width)}[colour]
        if colour in (GOLD, BLUE) and row.crop((117, 0, 200, 1)).getcolors() == [(83, colour)]:
            if previous != y - 1:
                bars.append((colour, 0))
            bars[-1], previous = (colour, max(length, bars[-1][1])), y
    return bars


def test_bars_are_in_proportion_and_only_leaders_stand_out():
    bars = bars_in(standings_chart("Match", [Bar("a", value, "") for value in (80, 80, 40, 20)]))
    assert [colour for colour, _ in bars] == [GOLD, GOLD, BLUE, BLUE]
    assert [length / bars[0][1] for _, length in bars] == pytest.approx([1, 1, 0.5, 0.25], abs=0.02)


def test_nobody_leads_when_nobody_has_scored():
    image = picture(standings_chart("Match", [Bar("a", 0, ""), Bar("b", 0, "")]))
    assert GOLD not in {colour for _, colour in image.getcolors(10**6)}


def test_hardest_words_are_drawn_out_of_a_hundred():
    bars = bars_in(report_chart("Report", [Bar("a", 25, ""), Bar("b", 50, "")], []))
    assert [length / (312 * 3) for _, length in bars] == pytest.approx([0.25, 0.5], abs=0.02)


@pytest.mark.parametrize("count", [1, 2, 60])
def test_better_weeks_are_drawn_higher(count):
    def top_of_line(value):
        image = picture(report_chart("Report", [], [Bar("7 Sep", value, "")] * count))
        return list(image.get_flattened_data()).index(BLUE) // image.width

    low, middle, high = map(top_of_line, (0, 50, 100))
    assert low > middle > high
    assert middle == pytest.approx((low + high) / 2, abs=2)


def test_a_label_that_no_font_has_is_shown_as_its_number():
    assert with_label("class \U0010fffd") == with_label("No. 2") != with_label("class")


@pytest.mark.parametrize("label", ["", " ", "\u200d", "\u200b \u200b"])
def test_a_label_that_shows_nothing_is_shown_as_its_number(label):
    assert with_label(label) == with_label("No. 2")


def test_a_long_label_is_cut_short_of_the_note():
    long, short = picture(with_label("w" * 60)), picture(with_label("w"))
    assert 500 < ImageChops.difference(long, short).getbbox()[2] < 750
    assert with_label("w" * 60) == with_label("w" * 70)


def test_any_text_can_be_drawn():
    bars = [Bar(text, 50, text) for text in SCRIPTS + ODD_TEXT]
    weeks = [Bar(text, 30 * index, "") for index, text in enumerate(SCRIPTS[2:6])]
    assert len(bars_in(report_chart(" ".join(SCRIPTS), bars, weeks))) == len(bars)


@pytest.mark.parametrize("label", ["हिन्दी", "ภาษาไทย", "日本語", "🍎"])
def test_installed_fonts_are_used(label):
    if not (font_for(label[0], REGULAR) or colour_font_for(label)):
        pytest.skip("no installed font has this script")
    assert with_label(label) not in (with_label("No. 2"), with_label("…"))


def test_a_host_without_fonts_shows_numbers_but_keeps_what_it_can(no_system_fonts):
    bare = standings_chart("七", [Bar("日本語", 2, ""), Bar("שלום🍎", 1, "")])
    assert bare == standings_chart("Standings", [Bar("No. 1", 2, ""), Bar("שלום", 1, "")])
    for label in ("người", "Τάξη", "щёлочь", "שלום", "الصف السابع"):
        assert with_label(label) != with_label("No. 2")
