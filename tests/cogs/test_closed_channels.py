"""Discord refuses a puzzle. The game ends, and its host hears why."""

import pytest

from tests.features.matches.steps import set_up, start
from tests.school import said, text_of


def refuse(school, status, channel=None, times=None):
    path = f"/channels/{(channel or school.channel).id}/messages"
    school.env.inject_error("POST", path, status=status, times=times)


@pytest.mark.parametrize("first", [True, False])
async def test_the_host_is_told_in_private(school, first):
    if first:
        refuse(school, 403)
    started = await school.start("letter\npumpkin", rounds=2)
    if not first:
        refuse(school, 403)
        for word in ("letter", "pumpkin"):
            await school.guess(school.ana, word)
    (notice,) = started.followups
    assert notice.ephemeral
    assert "Send Messages" in text_of(notice)


async def test_so_is_anyone_who_tries_to_play_on(school):
    await school.start("letter\npumpkin", rounds=2, seconds=10)
    card = school.last()
    refuse(school, 403)
    await school.env.advance_time(11)
    assert "I may not post there" in said(await school.ana.click(card, label="Hint"))
    assert "I may not post there" in said(await school.teacher.slash(school.channel, "scramble status"))
    school.env.backend.faults.clear()
    await school.start("lantern")
    assert "✅" in said(await school.guess(school.ana, "lantern"))


async def test_the_channel_is_told_too_if_only_that_message_was_refused(school):
    refuse(school, 400, times=2)  # with its picture and without
    started = await school.start("letter")
    assert "Discord refused" in said(started)
    assert "Discord refused" in school.last_text()


async def test_whoever_started_a_match_hears_which_class_dropped_out(school):
    _, lost = await set_up(school, (1, 1))
    refuse(school, 403, lost.channel)
    assert f"<#{lost.channel.id}>: The game has ended" in said(await start(school))
