"""A change of settings says what it does to the things that depend on it."""

import pytest

from tests.school import buttons_of, said, text_of

WORDS = "perro, dog\ngato, cat\ncasa, house"


@pytest.mark.parametrize(("name", "successor"), [("Year 9", "everyday"), ("Halloween", "halloween")])
async def test_deleting_the_default_list_names_the_next_default(school, name, successor):
    teacher, channel = school.teacher, school.channel
    for each in (name, "Year 10"):
        await school.save_list(each, WORDS)
    await teacher.slash(channel, "settings list", name=name)
    assert "default" not in said(await teacher.slash(channel, "wordlist delete", name="Year 10"))
    question = await teacher.slash(channel, "wordlist delete", name=name)
    assert f"It is the default list, so the built-in list {successor} will be played" in said(question)
    deleted = await teacher.click(question.response, label="Delete")
    assert f"The default is now the built-in list {successor}" in said(deleted)
    assert f"started {successor}" in said(await school.start())


async def test_barring_a_channel_says_that_its_game_goes_on(school):
    teacher, other = school.teacher, school.other_channel
    await school.start(WORDS, rounds=3)
    assert f"A game is running in <#{school.channel.id}>" in said(
        await teacher.slash(other, "settings channels allow")
    )
    assert "running" not in said(await teacher.slash(school.channel, "settings channels allow"))
    assert "running" not in said(await teacher.slash(other, "settings channels remove"))
    await teacher.slash(other, "settings channels allow")
    removed = await teacher.slash(school.channel, "settings channels remove")
    assert f"A game is running in <#{school.channel.id}>. It goes on" in said(removed)
    assert "Wrong" in said(await school.guess(school.ana, "zzzz"))


async def test_an_offset_leads_to_a_choice_of_zones_that_outlives_a_restart(school):
    asked = await school.teacher.slash(school.channel, "settings timezone", name="GMT+2")
    (menu,) = buttons_of(asked.response)
    assert {"Europe/Madrid", "Europe/Athens", "Africa/Cairo"} < {each.value for each in menu.options}
    assert school.bot.services.guilds[school.guild.id].time_zone == "UTC"
    await school.restart()
    picked = await school.teacher.select(asked.response, ["Europe/Madrid"])
    assert "Time zone: Europe/Madrid" in text_of(picked.response)
    assert school.bot.services.guilds[school.guild.id].time_zone == "Europe/Madrid"


async def test_a_daily_word_says_why_it_waits(school):
    """The clock starts at midnight on a Thursday."""

    async def set_daily(time, days="every day"):
        return said(await school.teacher.slash(school.channel, "daily set", time=time, days=days))

    await school.env.advance_time(9 * 3600)
    assert "waits until tomorrow, as 08:00 has passed" in await set_daily("8:00")
    assert "waits until next Thursday, as 08:00 has passed" in await set_daily("8:00", "thu")
    assert "waits until Monday, as today is not one of its days" in await set_daily("11:00", "mon")
    assert "waits" not in await set_daily("10:00")
    await school.env.advance_time(2 * 3600)
    assert "waits until tomorrow, as this channel has had its turn today" in await set_daily("17:00")
