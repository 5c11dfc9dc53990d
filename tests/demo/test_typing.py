"""A newcomer at the keyboard: the address, commands as the manual writes them, and a reload."""

import re
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.demo.driver import PATIENCE_MS, DemoPage, chromium, find_chromium, running_demo

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo():
    with running_demo() as running:
        yield running


@pytest.fixture
def page(demo):
    """A new browser at the bare address, whose scripts must raise nothing."""
    if not find_chromium():
        pytest.skip("No Chromium on PATH, and CHROMIUM names none")
    with chromium() as browser:
        tab, errors = DemoPage(browser, demo.url.split("#")[0]), []
        tab.page.on("pageerror", errors.append)
        tab.page.locator("#channel-composer-input").click()
        yield tab
        assert not errors


def test_a_command_runs_as_the_manual_writes_it(page):
    keys = page.page.keyboard
    keys.type("/scramble start mode:swap rounds:5")
    assert page.enter() == ("scramble start", {"mode": "swap", "rounds": "5"})
    page.wait_for("Word 1 of 5")

    for text, command in {
        "/scramble guess ice cream": ("scramble guess", {"word": "ice cream"}),
        "/scramble stop": ("scramble stop", {}),
        "/season name: Spring term": ("season", {"name": "Spring term"}),
        "/settings speed enabled:False": ("settings speed", {"enabled": False}),
        "/daily set time:8:30 list:Unit 3 days:mon-fri ": (
            "daily set",
            {"time": "8:30", "list": "Unit 3", "days": "mon-fri"},
        ),
        "/wordlist add name:Unit 3 word:noun meaning:a word: a name": (
            "wordlist add",
            {"name": "Unit 3", "word": "noun", "meaning": "a word: a name"},
        ),
    }.items():
        for put in (keys.type, keys.insert_text):
            expect(page.page.locator("#channel-composer-input")).to_be_focused()
            put(text)
            assert page.enter() == command


def test_send_runs_a_command_with_options(page):
    for text, command in {
        "/scramble start mode:swap rounds:5": ("scramble start", {"mode": "swap", "rounds": "5"}),
        "/wordlist show name:science": ("wordlist show", {"name": "science"}),
        "/scramble guess ice cream": ("scramble guess", {"word": "ice cream"}),
        "/scramble stop": ("scramble stop", {}),
    }.items():
        expect(page.page.locator("#channel-composer-input")).to_be_focused()
        page.page.keyboard.type(text)
        page.page.wait_for_function(
            "() => window.simcordPreview.commandPicker.autocomplete?.state !== 'loading'"
        )
        assert page.send() == command


def test_options_may_be_typed_after_a_command_is_picked(page):
    keys = page.page.keyboard
    for start, rest, options in (
        ("/leaderb", "who:Classes", {"who": "classes"}),
        ("/match cre", "name:Friday cup list:easy", {"name": "Friday cup", "list": "easy"}),
    ):
        expect(page.page.locator("#channel-composer-input")).to_be_focused()
        keys.type(start)
        keys.press("Tab")
        keys.type(rest)
        assert page.enter()[1] == options


def test_a_channel_is_found_by_name_and_a_file_is_asked_for(page, tmp_path):
    page.page.keyboard.insert_text("/settings channels remove channel:#class-b")
    seat_in_b = page.page.locator("#viewer-picker option").last.get_attribute("value")
    assert page.enter()[1] == {"channel": seat_in_b.split("-")[1]}

    (tmp_path / "unit.txt").write_text("habitat\nmigrate\n")
    with page.page.expect_file_chooser() as chooser:
        page.page.locator("#channel-composer-input").fill("/wordlist upload file:unit.txt name:Unit 4")
        page.page.keyboard.press("Enter")
    chooser.value.set_files(tmp_path / "unit.txt")
    page.page.keyboard.press("Enter")
    page.wait_for("habitat")


def test_a_mistake_is_named_and_nothing_is_lost(page):
    composer = page.page.locator("#channel-composer-input")
    page.page.keyboard.type("/scramble start round:5\n")
    expect(page.page.locator("#command-notice")).to_contain_text(re.compile("“round:5” is not.* rounds:"))
    expect(composer).to_have_value("/scramble start round:5")

    composer.fill("/scramble start mode:swop")
    page.page.get_by_role("button", name="Send").click()
    expect(page.page.locator(".command-error")).to_be_in_viewport(ratio=1)
    expect(page.page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)
    expect(page.page.locator('input[data-option="mode"]')).to_have_value("swop")


def test_suggestions_open_on_an_empty_field(page):
    page.page.keyboard.type("/wordlist show\n")
    expect(page.page.locator(".command-suggestion", has_text="everyday")).to_be_visible(timeout=PATIENCE_MS)
    page.page.keyboard.type("scien")
    expect(page.page.locator(".command-suggestion")).to_have_text(["science"], timeout=PATIENCE_MS)
    page.page.keyboard.press("Enter")
    assert page.enter() == ("wordlist show", {"name": "science"})


def test_a_reload_keeps_who_you_are(page):
    page.sit("Student B2")
    page.page.reload()
    page.wait_for("Start a game here")
    expect(page.page.locator("#viewer-picker option:checked")).to_have_text("Student B2 in #class-b")


def test_the_end_of_a_message_stays_in_view_when_it_grows(page):
    page.messages.last.evaluate("message => { message.style.paddingTop = '900px'; }")
    page.page.wait_for_function(
        """() => {
            const { scrollHeight, scrollTop, clientHeight } = document.getElementById("channel-timeline");
            return scrollTop > 0 && scrollHeight - scrollTop - clientHeight < 2;
        }"""
    )


def test_the_bare_address_gives_its_key_to_no_other_site(demo):
    address, key = demo.url.split("#")

    def page_for(headers):
        with urlopen(Request(address, headers=headers)) as reply:
            return reply.read().decode()

    assert key in page_for({"Sec-Fetch-Site": "none"})
    assert key not in page_for({"Sec-Fetch-Site": "cross-site"}) + page_for({"Sec-Fetch-Site": "same-site"})
    with pytest.raises(HTTPError, match="403"):
        page_for({"Host": "other.invalid"})
