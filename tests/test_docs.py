"""The manual says what the code does."""

import re
from pathlib import Path

import pytest
from discord import app_commands
from typer.main import get_command

from bot import cli
from bot.config import NAMES, parse_settings
from bot.engine.typed_words import BY_LANGUAGE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def documented(prefix):
    rows = re.findall(rf"^\| `{prefix}([^`]+)` \|([^|]*)\|", read("docs/commands.md"), re.MULTILINE)
    return {name: re.findall("`([^`]+)`", options) for name, options in rows}


def bracketed(name, required):
    return name if required else f"[{name}]"


async def test_the_reference_has_every_slash_command_and_option(school):
    commands = [each for each in school.bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
    assert documented("/") == {
        each.qualified_name: [bracketed(option.display_name, option.required) for option in each.parameters]
        for each in commands
    }
    assert [option.name for each in commands for option in each.parameters if option.description == "…"] == []


async def test_every_command_that_the_manual_or_a_message_names_exists(school):
    known = {each.qualified_name: each for each in school.bot.tree.walk_commands()}
    groups = "|".join(name for name, each in known.items() if isinstance(each, app_commands.Group))
    sources = [*PAGES, *(ROOT / "bot").rglob("*.py"), *(ROOT / "cogs").glob("*.py")]
    named = {found for path in sources for found in re.findall(rf"`/((?:{groups}) [a-z-]+)[` ]", read(path))}
    assert len(named) > 20
    assert named - known.keys() == set()


def test_the_reference_has_the_whole_command_line():
    def spelling(option):
        name = (option.secondary_opts or option.opts)[0]
        return bracketed(name if name.startswith("-") else name.upper(), option.required)

    commands = get_command(cli._app).commands
    assert documented("scramble-bot ") == {
        name: list(map(spelling, each.params)) for name, each in commands.items()
    }


def test_the_example_settings_are_all_the_settings_at_their_defaults():
    example = dict(re.findall(r"^(\w+)=(.*)$", read(".env.example"), re.MULTILINE))
    assert sorted(example) == sorted(NAMES)
    assert parse_settings({name: value for name, value in example.items() if value}) == parse_settings({})
    assert [name for name in NAMES if f"`{name}`" not in read("docs/hosting.md")] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', read(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in read("README.md")] == []
    shown = {name for page in PAGES for name in re.findall(r'images/([^"]+)"', read(page))}
    assert shown == {path.name for path in (ROOT / "docs" / "images").glob("*.png")}


def test_the_manual_has_the_typed_words_of_every_language():
    rows = re.findall(r"^\| [\w ]+ \| (`.+) \|$", read("docs/settings.md"), re.MULTILINE)
    assert [tuple(re.sub("[`,]", "", row).split(" | ")) for row in rows] == list(BY_LANGUAGE.values())
