"""The ways in which an answer could once be had early, each as a class would meet it."""

import pytest
from sqlalchemy import select

from benchmarks.seeding import ManualClock
from bot.engine.lists.entries import Entry
from bot.services.container import Services
from bot.services.shards import Shards
from bot.storage.tables.play import results
from tests.features.learning import (
    DAY,
    WORDS,
    Board,
    begin_homework,
    close_match,
    listing,
    open_match,
    post_daily_word,
    results_from,
)
from tests.school import answer_to, labels_of, said, text_of, word_file


def posted(school, channel=None, since=0):
    return "\n".join(map(text_of, school.public(channel)[since:]))


async def skip_to_the_end(school, host, channel=None):
    channel = channel or school.channel
    while "Hint" in labels_of(school.last(channel)):
        await host.slash(channel, "scramble skip")


async def practise(school, student=None, **options):
    return Board(
        student or school.ana, await (student or school.ana).slash(school.channel, "practice", **options)
    )


async def missed(school):
    return [row.word for row in await school.rows(select(results).where(results.c.mark == "missed"))]


async def test_a_match_on_an_open_homework_word_takes_it_back_unmarked(school):
    board = await begin_homework(school, school.ana)
    word = board.word
    await board.answer("wrong")
    await open_match(school, [word])
    told = said(await board.press("Skip"))
    assert "stays secret" in told and word not in told and "Word 1 of 4" in told
    await board.answer()
    await close_match(school)
    assert (await board.finish())[-1] == word
    assert "You solved 4 of 4 words" in text_of(board.message)
    assert await missed(school) == []


@pytest.mark.parametrize("comes_back_in_a_new_game", [False, True])
async def test_having_a_word_withdrawn_does_not_make_it_unaided(school, comes_back_in_a_new_game):
    board = await begin_homework(school, school.ana)
    post, word = school.last(), board.word
    await board.press("Hint")
    await school.start(listing([word]), by=school.ben, channel=school.other_channel)
    assert "stays secret" in said(await board.answer())
    if comes_back_in_a_new_game:
        await board.finish()
    await school.ben.slash(school.other_channel, "scramble stop")
    if comes_back_in_a_new_game:
        board = Board(school.ana, await school.ana.click(post, label="Start"))
    assert (await board.finish())[-1] == word
    rows = await results_from(school, "homework")
    assert {row.word: row.mark for row in rows if row.mark} == dict.fromkeys(WORDS, "unaided") | {
        word: "helped"
    }
    assert sum(row.hints for row in rows) == 1
    assert next(row.points for row in rows if row.mark == "helped") < max(row.points for row in rows)


async def test_practice_passes_over_the_word_of_a_class_game_until_its_reveal(school):
    await school.save_list("Unit", listing())
    await school.start(list="Unit", rounds=1, answers="everyone")
    word = answer_to(school.last(), WORDS)
    assert sorted(await (await practise(school, list="Unit")).finish()) == sorted({*WORDS} - {word})
    await school.teacher.slash(school.channel, "scramble next")
    assert await (await practise(school, list="Unit")).finish() == [word]


async def test_practice_that_was_open_first_gives_way_to_the_daily_word(school):
    await school.save_list("Daily", listing(["garden"]))
    await school.teacher.slash(school.channel, "daily set", time="0:05", list="Daily")
    board = await practise(school, list="Daily")
    await school.env.advance_time(301)
    assert "garden" not in said(await board.press("Skip"))
    assert "open in another game" in said(await school.ana.slash(school.channel, "practice", list="Daily"))
    assert await missed(school) == []


async def test_a_game_that_began_before_a_match_withdraws_its_words(school, words_in_file_order):
    await school.start(listing(), by=school.ana, rounds=4)
    await open_match(school, WORDS[:2])
    assert "stays secret" in school.last_text() and "Word 1 of 4" in school.last_text()
    await school.restart()
    await skip_to_the_end(school, school.ana)
    assert [word for word in WORDS if word in posted(school)] == WORDS[2:]
    assert "The words that are left are secret" in school.last_text()


async def test_a_bigger_list_passes_over_a_match_in_any_form_until_it_closes(school, words_in_file_order):
    await open_match(school, ["the garden", "window / pane", "pencil"])
    await school.start("word,meaning\ngarden,x\npane,y\ncrayon,pencil\nrabbit,z\ncastle,w\n", rounds=5)
    await school.teacher.slash(school.channel, "scramble skip")
    assert not [word for word in ("garden", "pane", "pencil") if word in posted(school)]
    await close_match(school)
    await skip_to_the_end(school, school.teacher)
    assert all(word in posted(school) for word in ("garden", "pane", "crayon", "rabbit", "castle"))


async def test_starting_a_match_does_not_reveal_the_word_of_a_warm_up(school):
    await school.save_list("Unit", listing())
    await school.start(list="Unit")
    await school.teacher.slash(school.channel, "match create", name="Cup", list="Unit")
    for channel in (school.channel, school.other_channel):
        await school.teacher.slash(channel, "match join", name="Cup")
    await school.teacher.slash(school.channel, "match start", name="Cup")
    assert answer_to(school.last(), WORDS) == answer_to(school.last(school.other_channel), WORDS)
    assert not [word for word in WORDS if word in posted(school)]
    assert "garden" in said(await school.teacher.slash(school.channel, "wordlist show", name="Unit"))


async def test_two_classes_may_share_a_last_word_and_the_later_reveals_it(school):
    for channel in (school.channel, school.other_channel):
        await school.start(listing(["garden"]), channel=channel, rounds=1)
    await school.teacher.slash(school.channel, "scramble skip")
    assert "garden" not in posted(school) and "stays secret" in school.last_text()
    assert "You got it" in said(await school.guess(school.ben, "garden", school.other_channel))
    assert "The word was garden" in school.last_text(school.other_channel)


async def test_a_student_cannot_keep_a_word_from_a_class(school):
    await school.start(listing(["garden"]), by=school.ana, channel=school.other_channel)
    await school.start(listing(["garden"]))
    await school.env.advance_time(1)
    assert "stays secret" in school.last_text(school.other_channel)
    assert "garden" not in posted(school, school.other_channel)
    assert "You got it" in said(await school.guess(school.ben, "garden"))
    assert "The word was garden" in school.last_text()


async def test_a_homework_word_is_secret_from_its_student_alone(school):
    word = (await begin_homework(school, school.ana)).word
    assert word not in await (await practise(school, list="Homework")).finish()
    assert word in await (await practise(school, school.ben, list="Homework")).finish()
    assert "your homework" in said(await school.ana.user.slash("scramble start", file=word_file(word)))


async def test_a_daily_word_that_a_match_takes_is_replaced_and_comes_back(school):
    word = answer_to(await post_daily_word(school, WORDS[:2]), WORDS)
    await open_match(school, [word])
    other = answer_to(school.last(), WORDS)
    assert "You got it" in said(await school.guess(school.ana, other))
    await close_match(school)
    await school.env.advance_time(DAY)
    assert f"The last word was {other}" in school.last_text() and "1 of 1" in school.last_text()
    assert answer_to(school.last(), WORDS) == word and word not in posted(school)


async def test_a_process_that_serves_only_dms_knows_the_secrets_of_another(school, migrated_url):
    mine = (await begin_homework(school, school.ana, ["garden"])).student
    await begin_homework(school, school.ben, ["rabbit"])
    await open_match(school, ["window"])
    await school.start("pencil\n")
    count = next(count for count in range(2, 99) if Shards(count).of(school.guild.id))
    other = Services(migrated_url, ManualClock(), Shards(count, (0,)))
    other.secret_words.queries += school.bot.services.secret_words.queries
    other.sessions.kinds.update(school.bot.services.sessions.kinds)
    try:
        secrets = await other.secret_words.for_student(0, mine.id)
    finally:
        other.database.close()
    assert [word for word in WORDS if secrets.hides(Entry(word))] == ["garden", "window", "pencil"]


async def test_a_move_in_a_server_reads_nothing(school, monkeypatch):
    await open_match(school, ["castle"])
    await school.start(listing(), rounds=2)
    board = await practise(school)
    monkeypatch.delattr("bot.storage.database.Database.read")
    assert "Word 2" in said(await board.press("Skip"))
    assert "You got it" in said(await school.guess(school.ben, answer_to(school.last(), WORDS)))


async def test_a_match_on_a_built_in_list_is_warned_about(school):
    await school.save_list("Unit", listing())
    for name, is_public in (("easy", True), ("Unit", False)):
        created = await school.teacher.slash(school.channel, "match create", name=name, list=name)
        assert ("built-in list is public" in said(created)) == is_public


async def test_copying_the_typed_answer_of_a_race_earns_half(school):
    await school.bot.services.guilds.change(school.guild.id, speed_bonus=False)
    await school.start(listing(["garden"]))
    await school.ana.send(school.channel, "garden")
    assert "+50" in said(await school.guess(school.ben, "garden"))
    assert sorted(row.points for row in await school.rows(select(results))) == [50, 100]
