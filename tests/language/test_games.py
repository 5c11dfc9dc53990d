"""Which language a game's messages are in, told by a catalogue that puts every message in brackets."""

import pytest

from bot.engine.modes import all_modes
from bot.engine.reasons import EngineError, Reason
from bot.language import speaking
from bot.wording.errors import explain
from tests.features.learning import WORDS, listing
from tests.language.test_features import bracketed, english_in, mixed, spanish  # noqa: F401
from tests.school import buttons_of, text_of, word_file

pytestmark = pytest.mark.usefixtures("words_in_file_order")
FIRST = next(iter(WORDS))


def english(*messages):
    """Without the list's own words, in any order of letters."""
    own = [
        sorted(each) for each in (*listing().replace(",", " ").split(), *all_modes(), "teacher", "cy", "zzz")
    ]
    return {word for each in messages for word in english_in(each) if sorted(word) not in own}


@pytest.mark.parametrize("reason", [each for each in Reason if each is not Reason.NOBODY_GAVE_IT])
def test_each_reason_that_a_student_can_meet_is_translated(reason):
    numbers = dict.fromkeys(("guesses", "seconds", "choices", "index", "last", "number", "total"), 2)
    with speaking("es"):
        text = explain(EngineError(reason, mode="swap", given="x", names=["Food"], **numbers))
    assert text.startswith("⟦") and text.endswith("⟧") and "{" not in text


@pytest.mark.parametrize("answers", ["race", "everyone"])
@pytest.mark.parametrize("mode", all_modes())
async def test_a_whole_game_has_no_english(spanish, mode, answers):  # noqa: F811
    school, channel = spanish, spanish.channel
    await school.start(list="Cosas", mode=mode, rounds=3, seconds=30, answers=answers)
    seen = [school.last()]
    for command in ("status", "hint", "meaning", "skip", "help", "start"):
        seen.append((await school.ana.slash(channel, f"scramble {command}")).response)
    for player, guess in ((school.ben, "zzz"), (school.ben, "!"), (school.ana, FIRST), (school.cy, "1")):
        seen.append((await school.guess(player, guess)).response)
    await school.ben.send(channel, "?")
    for command in ("pause", "resume", "moretime"):
        seen.append((await school.teacher.slash(channel, f"scramble {command}")).response)
    for _ in range(5):
        await school.env.advance_time(31)
    assert "⟦That was the last word⟧" in school.last_text()
    assert english(*seen, *school.public()) <= {"https", "discord", "com", "channels"}


async def test_public_cards_are_in_the_servers_language_and_boards_in_their_students(mixed):  # noqa: F811
    await mixed.start(list="Cosas", mode="meanings")
    board = (await mixed.ben.slash(mixed.channel, "scramble hint")).response
    assert "⟦" not in text_of(board)
    await mixed.cy.send(mixed.channel, "?")
    assert "⟦" not in text_of((await mixed.guess(mixed.ana, FIRST)).response)
    await mixed.env.advance_time(10)
    assert text_of(board) == "That word is over."
    assert [each.label for each in buttons_of(mixed.last())] == ["⟦Yes⟧", "⟦No⟧"]
    await mixed.ana.send(mixed.channel, "sí")
    await mixed.teacher.slash(mixed.channel, "scramble pause")
    await mixed.env.advance_time(10)
    assert "⟦Word 2⟧" in "".join(map(text_of, mixed.public()))
    assert not english(*mixed.public())


async def test_a_board_is_closed_in_its_students_language(spanish):  # noqa: F811
    await spanish.start(list="Cosas", mode="meanings")
    board = (await spanish.ben.slash(spanish.channel, "scramble status")).response
    await spanish.bot.services.guilds.change(spanish.guild.id, language="en")
    await spanish.guess(spanish.ana, FIRST)
    assert text_of(board) == "⟦That word is over.⟧"


async def test_a_game_in_a_dm_keeps_its_players_language_after_a_restart(school, monkeypatch):
    user = school.env.create_user("ana")
    with monkeypatch.context() as in_spanish:
        in_spanish.setattr("bot.ui.languages._spoken", lambda _: "es")
        await user.slash("scramble start", file=word_file(listing()), mode="meanings")
    await school.restart()
    for typed, expected in (("zzz", "⟦Wrong, try again⟧"), (FIRST, "⟦You got it!⟧"), ("não", "⟦Goodbye!⟧")):
        await user.send_dm(typed)
        assert expected in school.last_text(user.dm_channel)


async def test_an_endless_game_has_no_english(spanish):  # noqa: F811
    await spanish.start(list="Cosas", mode="meanings", endless=True)
    await spanish.env.advance_time(25)
    seen = [
        (await spanish.ana.slash(spanish.channel, f"scramble {command}")).response
        for command in ("hint", "help")
    ]
    await spanish.ben.send(spanish.channel, FIRST)
    await spanish.env.advance_time(5)
    seen.append((await spanish.ana.slash(spanish.channel, "scramble skip")).response)
    await spanish.env.advance_time(5)
    assert "⟦1 vote to skip⟧" in spanish.last_text()
    await spanish.teacher.slash(spanish.channel, "scramble stop")
    assert not english(*seen, *spanish.public())
