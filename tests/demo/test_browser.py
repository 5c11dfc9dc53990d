import re
import subprocess
import time
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.demo.driver import DemoPage, chromium, find_chromium, running_demo
from tests.school import SAMPLES

pytestmark = pytest.mark.slow


@pytest.fixture
def new_tab():
    """Opens a tab on the real command, which must have nothing to complain of by the end."""
    if not find_chromium():
        pytest.skip("No Chromium on PATH, and CHROMIUM names none")
    with running_demo(stderr=subprocess.PIPE, TZ="Asia/Tokyo") as demo:
        with chromium() as browser:
            yield lambda: DemoPage(browser, demo.url)
        demo.process.terminate()
        assert demo.process.communicate(timeout=60)[1] == ""


def test_a_newcomer_plays_a_word_then_starts_a_game_on_a_file(new_tab):
    page = new_tab()
    word = page.solve("easy")
    page.answer(word)
    assert word in page.wait_for("Word 2 of 3").inner_text()

    page.command("scramble start", file=SAMPLES / "mywords.txt")
    page.wait_for("Teacher started mywords")
    page.sit("Student A2")
    word = page.solve(re.findall(r"^\w+", (SAMPLES / "mywords.txt").read_text(), re.MULTILINE))
    page.say(word)
    result = page.wait_for(re.compile(rf"Student A2.*{word}|{word}.*Student A2.*\+", re.DOTALL))
    expect(result.get_by_role("button", name="Yes")).to_be_in_viewport()


def test_the_first_start_a_lesson_starts_one(new_tab):
    page = new_tab()
    page.command("scramble help")
    page.press("Start a lesson")
    form = page.page.get_by_role("dialog")
    expect(form).to_be_visible()
    form.get_by_role("combobox").first.click()
    page.page.get_by_role("option", name="science").click()
    page.submit()
    page.wait_for("Teacher started science")


def test_an_embed_shows_small_print_and_channels_as_discord_does(new_tab, tmp_path):
    (tmp_path / "unit.csv").write_text("word,meaning\ncolour/color,red or blue\nto run (fast),to hurry\n")
    page = new_tab()
    page.command("wordlist upload", name="Unit 3", file=tmp_path / "unit.csv")
    page.press("Save")
    page.command("wordlist show", name="Unit 3")
    assert "-#" not in page.last_text()
    expect(page.messages.last.locator("small.markdown-subtext").first).to_be_visible()
    page.command("scramble help")
    assert "#class-a" in page.last_text()


def test_the_clock_runs_and_the_page_follows_without_spoiling_a_form(new_tab):
    student, teacher = new_tab(), new_tab()
    student.sit("Student B1")
    teacher.sit("Teacher", "class-b")
    before = time.time()
    teacher.command("scramble start", list="easy", seconds=300, answers="everyone")
    countdown = student.wait_for("Word 1").locator("time.discord-timestamp")
    ends = datetime.fromisoformat(countdown.get_attribute("datetime")).timestamp()
    # A timestamp is to the nearest second, and the demo's clock may lag.
    assert before - 60 < ends - 300 <= round(time.time())
    assert re.search(r"GMT\+9|JST", countdown.get_attribute("title"))

    word = student.solve("easy")
    student.press("Answer")
    student.page.get_by_role("dialog").get_by_role("textbox").fill(word)
    teacher.answer(word)
    student.wait_for("1 answered")
    student.submit()
    student.wait_for("You got it")

    teacher.command("scramble stop")
    teacher.command("scramble start", list="easy", seconds=5, rounds=1)
    teacher.wait_for("Time's up!")
    student.wait_for("That was the last word")


def test_a_click_counts_on_a_page_that_is_out_of_date(new_tab):
    page = new_tab()

    def as_if_drawn_earlier(route):
        route.continue_(post_data=route.request.post_data_json | {"published_revision": 0})

    page.page.route("**/api/action", as_if_drawn_earlier)
    page.answer(page.solve("easy"))
    page.wait_for("Word 2 of 3")


def test_the_two_classes_play_a_match(new_tab):
    page = new_tab()
    page.command("match create", name="Cup", list="everyday", rounds=1, seconds=300)
    for channel, student in (("class-a", "Student A1"), ("class-b", "Student B1")):
        page.sit("Teacher", channel)
        page.command("match join", name="Cup")
        page.sit(student)
        page.press("Join")
    page.sit("Teacher", "class-b")
    page.command("match start", name="Cup")
    for student in ("Student A1", "Student B1"):
        page.sit(student)
        page.answer(page.solve("everyday"))

    standings = page.wait_for(re.compile("final standings.*class-a", re.IGNORECASE | re.DOTALL))
    assert "class-b" in standings.inner_text()
    assert standings.inner_text().count("100%") >= 2
    page.page.wait_for_function(
        "message => [...message.querySelectorAll('img')].some(chart => chart.naturalWidth > 300)",
        arg=standings.element_handle(),
    )


def test_a_teacher_uploads_a_list_and_downloads_its_report(new_tab, tmp_path):
    (tmp_path / "unit.csv").write_text("habitat,where an animal lives\nmigrate,to move with the seasons\n")
    page = new_tab()
    page.command("wordlist upload", name="Unit 3", file=tmp_path / "unit.csv")
    page.press("Save")
    page.command("scramble start", list="Unit 3", rounds=1)
    page.sit("Student A1")
    page.answer(page.solve(["habitat", "migrate"]))
    page.sit("Teacher", "class-a")
    page.command("report")
    assert b"Student A1" in page.download(".csv")
