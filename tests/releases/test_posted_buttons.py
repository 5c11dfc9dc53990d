"""The buttons that the manual says will last keep the ids under which every release has posted them."""

from sqlalchemy import select

from bot.storage.tables import homework, matches
from tests.features.learning import listing
from tests.school import buttons_of


def id_of(message, label):
    return next(each.custom_id for each in buttons_of(message) if each.label == label)


async def test_join(school):
    await school.teacher.slash(school.channel, "match create", name="Cup", list="easy")
    lobby = (await school.teacher.slash(school.channel, "match join", name="Cup")).response
    (match,) = await school.rows(select(matches))
    assert id_of(lobby, "Join") == f"match_join:{match.id}"


async def test_starting_homework(school):
    await school.teacher.slash(school.channel, "homework set", list="easy", words=3, due="3d")
    (piece,) = await school.rows(select(homework))
    assert id_of(school.last(), "Start") == f"homework_start:{piece.id}"


async def test_practising_missed_words(school):
    await school.start(listing(["garden"]), rounds=1)
    await school.guess(school.ana, "zzz")
    await school.guess(school.ben, "garden")
    (game,) = school.bot.services.sessions
    assert id_of(school.last(), "Practise the words I missed") == f"missed:{game.id}"
