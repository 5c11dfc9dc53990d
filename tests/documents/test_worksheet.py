import re
import shutil
import subprocess
from html import unescape

import pytest

from bot.documents.worksheet import Puzzle, worksheet_html

APPLE = Puzzle("plpea", "a round fruit", "apple")


def tiles(scramble):
    words = worksheet_html("List", [Puzzle(scramble, None, "x")]).split('<span class="word">')[1:]
    return [
        [unescape(tile) for tile in re.findall(r"<span[^>]*>([^<]+)</span>", word.split("</div>")[0])]
        for word in words
    ]


@pytest.mark.parametrize(
    ("scramble", "expected"),
    [
        ("cie ma", [["c", "i", "e"], ["m", "a"]]),
        ("c i e   m a", [["c", "i", "e"], ["m", "a"]]),
        ("\u200fة س   ر د\u200f", [["ة", "س"], ["ر", "د"]]),
        ("मका", [["म", "का"]]),
        ("e\u0301l'a", [["e\u0301", "l", "'", "a"]]),
    ],
)
def test_each_letter_has_its_own_tile(scramble, expected):
    assert tiles(scramble) == expected


def test_users_text_stays_text():
    text = '</title><img src="x"> &amp; {0}'
    page = worksheet_html(text, [Puzzle(text, text, text + "\ud800")])
    assert b"<img" not in page.encode()
    assert unescape(page).count(text) == 5  # the title three times, the meaning and the answer


def test_the_page_needs_nothing_else():
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", worksheet_html("List", [APPLE]))


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """What Chromium makes of a sheet: where things stand, and each paper size's pages as text."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (shutil.which("chromium") and shutil.which("pdftotext")):
        pytest.skip("needs Chromium and pdftotext")
    puzzles = [Puzzle("םולש", "peace", "שלום"), Puzzle("x" * 60, "y" * 300, "z" * 60), *[APPLE] * 20]
    pdf, pages = tmp_path_factory.mktemp("worksheet") / "sheet.pdf", {}
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 360, "height": 640})
        page.set_content(worksheet_html("Week 3", puzzles))
        lefts = [tile.bounding_box()["x"] for tile in page.locator(".word").first.locator("span").all()]
        width = page.evaluate("document.documentElement.scrollWidth")
        for paper in ("A4", "Letter"):
            page.pdf(path=pdf, format=paper)
            pages[paper] = subprocess.check_output(["pdftotext", pdf, "-"]).decode().split("\f")[:-1]
    return {"lefts": lefts, "width": width, **pages}


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.slow
def test_answers_are_printed_only_on_a_page_of_their_own(printed, paper):
    *questions, key = printed[paper]
    assert "Name" in questions[0] and "Date" in questions[0]
    assert "".join(questions).count("a round fruit") == key.count("apple") == 20
    assert "apple" not in "".join(questions) and "fruit" not in key


@pytest.mark.slow
def test_hebrew_tiles_run_from_the_right(printed):
    assert len(printed["lefts"]) == 4
    assert printed["lefts"] == sorted(set(printed["lefts"]), reverse=True)


@pytest.mark.slow
def test_long_text_wraps_even_on_a_phone(printed):
    assert printed["width"] == 360
