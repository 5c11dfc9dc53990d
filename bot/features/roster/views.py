"""A teacher's private roster, and the public post with which students join it."""

from collections.abc import Sequence
from typing import Any

import discord

from bot.features.roster.service import Change
from bot.language import listed, say
from bot.storage.roster import Student
from bot.ui import actions
from bot.ui.paging import Page
from bot.ui.text import bold, plain
from bot.wording.english import count

_MOST_IN_A_MENU = 25  # Discord's limit
_STUDENTS_A_PAGE = 20
_LONGEST_NAME = 40
_EMPTY = "Nobody yet. Add students below, or post a Join button. Anyone who plays here is added too."


def roster(students: Sequence[Student], number: int) -> tuple[discord.Embed, discord.ui.View | None]:
    page = Page(len(students), _STUDENTS_A_PAGE, number)
    shown = students[page.shown]
    embed = discord.Embed(
        title=f"Roster · {count(len(students), 'student')}",
        description="\n".join(plain(each.name, _LONGEST_NAME) for each in shown) or _EMPTY,
        colour=discord.Colour.blurple(),
    ).set_footer(text=page.footer())
    rows: list[Sequence[discord.ui.Item[Any]]] = [[_picker("Add students", "roster_add", page)]]
    if shown:
        rows.append([_picker("Remove students", "roster_remove", page)])
    rows.append([*page.buttons("roster_page"), actions.button("Post a Join button", "roster_post")])
    return embed, actions.view(*rows)


def _picker(label: str, action: str, page: Page) -> discord.ui.UserSelect[Any]:
    return actions.picker(discord.ui.UserSelect, label, action, page.number, max_values=_MOST_IN_A_MENU)


def invitation() -> str:
    heading = say("Join this class")
    return f"**{heading}**\n" + say(
        "Press Join, and your teacher sees your games and homework with the class's."
    )


def join_button() -> discord.ui.View | None:
    # Translators: A button.
    return actions.view([actions.button(say("Join"), "roster_join", style=discord.ButtonStyle.success)])


def added(
    change: Change, bots: Sequence[str], teachers: Sequence[str], outsiders: Sequence[str]
) -> list[str]:
    return [
        *_line("Added {}.", change.changed),
        *_line("On the roster already: {}.", change.unchanged),
        *_line("Not added: {}. A bot cannot be a student.", bots),
        *_line("Not added: {}. A teacher's play is in no class's figures.", teachers),
        *_line("Not added: {}. Invite them to this server first.", outsiders),
    ]


def removed(change: Change) -> list[str]:
    return [
        *_line("Removed {}. Only a teacher can add them again.", change.changed),
        *_line("Not on this roster: {}.", change.unchanged),
    ]


def _line(sentence: str, names: Sequence[str]) -> list[str]:
    return [sentence.format(listed([bold(name, _LONGEST_NAME) for name in names]))] if names else []
