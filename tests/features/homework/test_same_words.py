from bot.services.words.builtin_lists import builtin_deck
from tests.features.learning import HOUR, Board

EVERYDAY = [entry.word for entry in builtin_deck("everyday").entries]


async def test_classes_get_the_same_words_on_one_day_of_the_servers_clock(school):
    async def words_set(channel, student, due):
        await school.teacher.slash(channel, "homework set", list="everyday", words=3, due=due)
        return await Board(
            student, await student.click(school.last(channel), label="Start"), EVERYDAY
        ).finish()

    await school.teacher.slash(school.channel, "settings timezone", name="America/New_York")
    await school.env.advance_time(15 * HOUR)
    morning = await words_set(school.channel, school.ana, "3d")
    await school.env.advance_time(10 * HOUR)  # the next day in UTC
    await school.restart()
    assert await words_set(school.other_channel, school.ben, "5d") == morning
    await school.env.advance_time(6 * HOUR)
    assert set(await words_set(school.other_channel, school.ben, "5d")) != set(morning)
