"""Which language each feature's messages are in, told by a catalogue that puts every message in brackets."""

import gettext
import json
import re

import pytest
from sqlalchemy import select

from bot.language import speaking, speech
from bot.services.narrowing import worded_part
from bot.storage.tables.homework import homework
from tests.features.learning import DAY, HOUR, WORDS, listing
from tests.school import answer_to, buttons_of, text_of


class Bracketed(gettext.NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)

    def pgettext(self, _, message):
        return self.gettext(message) if message[0].isalpha() else message


@pytest.fixture(autouse=True)
def bracketed(monkeypatch):
    monkeypatch.setattr(
        speech, "_catalogue", lambda language: Bracketed() if language == "es" else gettext.NullTranslations()
    )


@pytest.fixture
async def spanish(school):
    """A server whose settings name Spanish."""
    await school.bot.services.guilds.change(school.guild.id, language="es")
    await school.save_list("Cosas", listing())
    return school


@pytest.fixture
async def mixed(school, monkeypatch):
    """A Spanish server whose members have Discord in English."""
    monkeypatch.setattr(school.bot.languages, "public", lambda _: "es")
    await school.save_list("Cosas", listing())
    return school


def english_in(message):
    """The words outside brackets, but for names."""
    text = "\n".join([text_of(message), *(each.label for each in buttons_of(message))])
    text, found = re.sub(r"<t:\d+:\w>", "", text), 1
    while found:
        text, found = re.subn(r"⟦[^⟦⟧]*⟧", "", text)
    return set(re.findall(r"[A-Za-z]{2,}", text)) - {
        "Cosas",
        "Copa",
        "ana",
        "ben",
        "class",
        "meanings",
        *WORDS,
    }


@pytest.mark.parametrize(
    ("part", "worded"),
    [
        ("Unit 3 · reversed", "⟦Unit 3⟧ · ⟦reversed⟧"),
        ("reversed", "⟦reversed⟧"),
        ("Unit 1 – Unit 4, Food", "⟦Unit 1⟧ – ⟦Unit 4⟧, Food"),
        ("Unit 1, … (1,200 units)", "⟦Unit 1⟧, … (⟦1,200 units⟧)"),
        ("Unit 3: Food · drink", "Unit 3: Food · drink"),
    ],
)
def test_a_stored_part_is_worded_and_a_lists_own_names_are_kept(part, worded):
    assert worded_part(part) == part
    with speaking("es"):
        assert worded_part(part) == worded


async def test_homework_is_posted_and_recalled_in_the_servers_language(mixed):
    await mixed.teacher.slash(mixed.channel, "homework set", list="Cosas", words=2, due="3d", units="1")
    post = mixed.last()
    assert not english_in(post)
    board = text_of((await mixed.ana.click(post, label="⟦Start⟧")).response)
    assert "Homework · Cosas · Unit 1" in board
    await mixed.env.advance_time(3 * DAY + 1)
    closed, reminder = mixed.public()
    assert "⟦Closed on" in text_of(closed) and not english_in(closed) and not english_in(reminder)


async def test_titles_are_stored_in_no_language(spanish):
    await spanish.teacher.slash(spanish.channel, "homework set", list="Cosas", words=2, due="3d", units="1")
    board = (await spanish.ana.click(spanish.last(), label="⟦Start⟧")).response
    assert "⟦Homework⟧ · Cosas · ⟦Unit 1⟧" in text_of(board)
    assert await spanish.rows(select(homework.c.part)) == [("Unit 1",)]
    assert [each.origin.heading for each in spanish.bot.services.sessions] == ["Homework · Cosas · Unit 1"]


async def test_a_match_and_its_leaderboard_are_posted_in_the_servers_language(mixed):
    await mixed.teacher.slash(mixed.channel, "match create", name="Copa", list="Cosas", due="1d", units="1")
    for channel in (mixed.other_channel, mixed.channel):
        lobby = (await mixed.teacher.slash(channel, "match join", name="Copa")).response
    joined = await mixed.ana.click(lobby, label="⟦Join⟧")
    assert text_of(joined.followups[0]) == "You're in. The words will appear here."
    assert "⟦1 joined⟧" in text_of(lobby) and not english_in(lobby)
    await mixed.teacher.slash(mixed.channel, "match start", name="Copa")
    await mixed.guess(mixed.ana, answer_to(mixed.last(), WORDS))
    await mixed.teacher.slash(mixed.channel, "match close", name="Copa")
    assert "⟦Final standings: Copa⟧" in mixed.last_text()
    for who in ("students", "classes"):
        assert not english_in((await mixed.ana.slash(mixed.channel, "leaderboard", who=who)).response)
    assert "⟦" not in text_of((await mixed.ana.slash(mixed.channel, "stats")).response)


async def test_the_roster_and_a_stopped_daily_word_speak_the_servers_language(mixed):
    roster = (await mixed.teacher.slash(mixed.channel, "roster")).response
    await mixed.teacher.click(roster, label="Post a Join button")
    await mixed.teacher.slash(mixed.channel, "daily set", time="8:00", list="Cosas")
    await mixed.bot.services.lists.delete(mixed.guild.id, "Cosas")
    await mixed.env.advance_time(8 * HOUR + 1)
    assert [english_in(each) for each in mixed.public()] == [set(), set()]


async def test_a_students_refusals_and_questions_are_in_their_language(spanish):
    for command, options in (
        ("practice", {"list": "Cosass"}),
        ("leaderboard", {"season": "Season 1"}),
        ("leaderboard", {"season": "Otoño"}),
        ("stats", {}),
        ("roster", {}),
        ("privacy delete", {}),
        ("privacy erase-server", {}),
    ):
        reply = (await spanish.ana.slash(spanish.channel, command, **options)).response
        assert "⟦" in text_of(reply) and not english_in(reply)


async def test_the_exports_prose_is_translated_and_its_keys_are_not(spanish):
    reply = (await spanish.ana.slash(spanish.channel, "privacy export")).response
    assert json.loads(await reply.attachments[0].read())["about"].startswith("⟦All that Scramble stores")


async def test_a_units_label_asks_for_its_unit_in_any_language(spanish):
    (offer,) = await spanish.ana.autocomplete(spanish.channel, "practice", "units", "", list="Cosas")
    assert offer["name"] == "Unit 1 (⟦4 words⟧)"
    board = await spanish.ana.slash(spanish.channel, "practice", list="Cosas", units=offer["name"])
    assert "⟦Practice⟧ · Cosas · ⟦Unit 1⟧" in text_of(board.response)
