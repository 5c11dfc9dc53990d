from datetime import UTC, datetime

import discord
import pytest
from sqlalchemy import select

from bot.app import create_bot
from bot.storage.database import StorageUnavailable
from bot.storage.tables import daily_words, games, running_games
from tests.features.learning import DAY, HOUR, WORDS, listing
from tests.school import answer_to, labels_of, said


async def schedule(school, words=WORDS, time="8:00", **options):
    await school.save_list("Unit", listing(words))
    return await school.teacher.slash(school.channel, "daily set", time=time, list="Unit", **options)


async def until(school, moment):
    """In steps, so that each post is made at about its own time. The clock starts on Thursday 1 January."""
    end = datetime.fromisoformat(f"2026-{moment}+00:00")
    while (left := (end - school.env.now()).total_seconds()) > 0:
        await school.env.advance_time(min(left, DAY))


async def posted_at(school):
    rows = await school.rows(select(games.c.started_at).order_by(games.c.started_at))
    assert len(rows) == len(school.cards())
    return [f"{datetime.fromtimestamp(row.started_at + 1, UTC):%m-%d %H:%M}" for row in rows]


async def test_a_word_is_answered_in_private_and_revealed_with_the_next(school):
    assert "<t:1767254400:F>" in said(await schedule(school))
    await until(school, "01-01T09:00")
    word = answer_to(school.last(), WORDS)
    assert (await school.answer(school.ana, school.last(), word)).response.ephemeral
    await school.guess(school.ben, "zzz")
    assert "1 of 2 have solved" in said(await school.teacher.slash(school.channel, "daily status"))
    await until(school, "01-02T07:59")
    assert word not in school.last_text()
    await until(school, "01-02T08:01")
    assert len(school.cards()) == 2
    assert f"The last word was {word}" in school.last_text()
    assert "1 of 2 got it" in school.last_text()
    word = answer_to(school.last(), WORDS)
    await school.teacher.slash(school.channel, "daily stop")
    assert f"The word was {word}" in school.last_text()
    await until(school, "01-05T09:00")
    assert len(school.cards()) == 3


async def test_each_word_sets_off_one_notification_which_says_only_that_there_is_a_word(school):
    await schedule(school)
    await until(school, "01-02T09:00")
    assert school.notifications() == ["The word of the day is here."] * 2
    assert [each.flags.components_v2 for each in school.public()] == [False, True] * 2


@pytest.mark.slow
async def test_it_keeps_to_its_days_and_to_the_local_time_when_the_clocks_change(school):
    await school.env.advance_time(85 * DAY)  # Friday 27 March; British clocks go forward on the Sunday
    await school.teacher.slash(school.channel, "settings timezone", name="Europe/London")
    await schedule(school, days="mon-fri")
    await until(school, "03-31T12:00")
    assert await posted_at(school) == ["03-27 08:00", "03-30 07:00", "03-31 07:00"]


async def test_a_new_time_zone_or_time_moves_the_next_word_and_gives_no_day_two(school):
    await schedule(school)
    await until(school, "01-01T09:00")
    await school.teacher.slash(school.channel, "settings timezone", name="America/New_York")
    await until(school, "01-02T14:00")
    await school.teacher.slash(school.channel, "daily set", time="5pm")
    await until(school, "01-03T23:00")
    assert await posted_at(school) == ["01-01 08:00", "01-02 13:00", "01-03 22:00"]
    assert answer_to(school.last(), WORDS)


@pytest.mark.parametrize(("hours", "then"), [(74, "01-04 11:00"), (94, "01-05 08:00")])
async def test_after_downtime_there_is_one_post_for_the_day(school, hours, then):
    await schedule(school)
    await until(school, "01-01T09:00")
    await school.restart(down_for=hours * HOUR)
    await school.restart()
    await school.env.advance_time(2 * HOUR)
    await school.restart()
    assert await posted_at(school) == ["01-01 08:00", then]


async def test_a_failure_between_two_words_loses_neither(school, monkeypatch):
    await schedule(school)
    await until(school, "01-02T07:00")
    word = answer_to(school.last(), WORDS)

    async def fail(*_, **__):
        raise StorageUnavailable

    monkeypatch.setattr(school.bot.services.sessions, "start", fail)
    await school.env.advance_time(HOUR + 1)
    await school.restart()
    await school.env.advance_time(HOUR)
    assert len(school.cards()) == 2
    assert f"The last word was {word}" in school.last_text()


async def test_the_list_starts_again_follows_edits_and_ends_when_deleted(school):
    await schedule(school, WORDS[:2])
    words = []
    for day in range(1, 5):
        await until(school, f"01-0{day}T09:00")
        words.append(answer_to(school.last(), WORDS))
    first, second, *again = words
    assert first != second
    assert again == [first, second]
    await school.save_list("Unit", listing(WORDS[:3]))
    await until(school, "01-05T09:00")
    assert answer_to(school.last(), WORDS) == "pencil"
    await school.bot.services.lists.delete(school.guild.id, "Unit")
    await until(school, "01-08T09:00")
    assert len(school.cards()) == 6
    assert any("was deleted" in each.content for each in school.public())
    assert not await school.rows(select(daily_words))


async def test_the_class_hears_that_it_has_stopped_although_discord_was_out_of_reach(school):
    await schedule(school)
    await school.bot.services.lists.delete(school.guild.id, "Unit")
    school.env.inject_error("POST", "/channels/*/messages", status=503)
    await until(school, "01-01T10:00")
    assert "was deleted" in school.last_text()


async def test_game_commands_and_students_cannot_end_it_and_a_class_game_runs_beside_it(school):
    await schedule(school)
    await until(school, "01-01T09:00")
    puzzle = school.last()
    for command in ("skip", "next", "stop", "pause"):
        assert "/daily stop" in said(await school.teacher.slash(school.channel, f"scramble {command}"))
    for command, options in (("set", {"time": "9am"}), ("stop", {}), ("status", {})):
        assert "Only a teacher" in said(await school.ana.slash(school.channel, f"daily {command}", **options))
    await school.start(listing(["castle"]), rounds=1)
    assert "You got it" in said(await school.guess(school.ana, "castle"))
    assert "You got it" in said(await school.answer(school.ana, puzzle, answer_to(puzzle, WORDS)))


async def test_a_refused_post_is_reported_and_the_next_day_goes_on(school):
    await schedule(school)
    school.env.inject_error("POST", f"/channels/{school.channel.id}/messages", status=403, times=None)
    await until(school, "01-01T09:00")
    school.env.backend.faults.clear()
    assert "could not post" in said(await school.teacher.slash(school.channel, "daily status"))
    await until(school, "01-02T09:00")
    assert "Answer" in labels_of(school.last())
    assert "The last word" not in school.last_text()


async def test_a_deleted_channel_loses_its_schedule(school):
    await schedule(school)
    await until(school, "01-01T09:00")
    await school.bot.get_channel(school.channel.id).delete()
    await school.env.settle()
    assert not await school.rows(select(daily_words))


async def test_so_does_one_that_went_while_the_bot_was_away(school):
    await schedule(school)
    await until(school, "01-01T09:00")
    old = school.bot
    await school.env.restart_bot(discord.Client(intents=discord.Intents.none()))
    school.env.backend.delete_channel(school.channel.id)
    await school.env.restart_bot(create_bot())
    old.services.database.close()
    school.env.inject_error("GET", f"/channels/{school.channel.id}", status=503)
    await until(school, "01-02T09:00")
    assert await school.rows(select(daily_words))
    await until(school, "01-03T09:00")
    assert not await school.rows(select(daily_words))
    assert not await school.rows(select(running_games))


async def test_a_word_that_never_got_out_is_dropped_for_the_next(school):
    await schedule(school)
    await until(school, "01-01T07:59")
    school.env.inject_error("POST", f"/channels/{school.channel.id}/messages", status=503, times=3)
    await school.env.advance_time(61)
    assert not school.public()
    await school.restart(down_for=DAY)
    await until(school, "01-03T09:00")
    assert "Answer" in labels_of(school.last())
    assert "Nobody has tried" in said(await school.teacher.slash(school.channel, "daily status"))


async def test_an_erased_schedule_posts_nothing(school):
    await schedule(school)
    await school.bot.services.database.write(lambda connection: connection.execute(daily_words.delete()))
    await until(school, "01-02T09:00")
    assert not school.public()
