import json

from sqlalchemy import select

from bot.storage.tables import members
from tests.features.learning import listing
from tests.school import buttons_of, said, text_of


async def roster(school, channel=None, **options):
    return await school.teacher.slash(channel or school.channel, "roster", **options)


async def names(school, channel=None):
    return text_of((await roster(school, channel)).response).splitlines()[1:]


async def pick(school, shown, action, *people, page=1):
    ids = [each.custom_id for each in buttons_of(shown.response)]
    (menu,) = [each for each in ids if each.startswith(f"roster_{action}:{page}:")]
    return await school.teacher.select(shown.response, people, custom_id=menu)


async def post_join(school):
    await school.teacher.click((await roster(school)).response, label="Post a Join button")
    return school.last()


async def play(school, *players):
    await school.start(listing(["garden"]), rounds=1)
    for player in players:
        await school.guess(player, "zzz")
    await school.teacher.slash(school.channel, "scramble stop")


async def test_a_class_is_those_who_played_joined_or_were_added(school):
    empty = await roster(school)
    assert empty.response.ephemeral
    assert "Nobody yet" in said(empty)
    await play(school, school.cy, school.teacher)
    await school.student("di").slash(school.channel, "practice")
    assert "Added ben" in said(await roster(school, add=school.ben))
    assert "already" in said(await roster(school, add=school.ben))
    post = await post_join(school)
    await school.restart()
    assert "You have joined" in said(await school.ana.click(post, label="Join"))
    assert "already" in said(await school.ana.click(post, label="Join"))
    assert "for students" in said(await school.teacher.click(post, label="Join"))
    assert await names(school) == ["ana", "ben", "cy"]
    assert "Nobody yet" in said(await roster(school, school.other_channel))


async def test_a_removed_visitor_stays_out_until_a_teacher_adds_them(school):
    await play(school, school.ana, school.ben)
    assert "Removed ben" in said(await roster(school, remove=school.ben))
    assert "Not on this roster: ben" in said(await roster(school, remove=school.ben))
    await play(school, school.ben)
    assert "Ask them to add you" in said(await school.ben.click(await post_join(school), label="Join"))
    assert await names(school) == ["ana"]
    assert "same person" in said(await roster(school, add=school.ben, remove=school.ben))
    await roster(school, add=school.ben, remove=school.ana)
    assert await names(school) == ["ben"]


async def test_the_menus_refuse_bots_and_teachers_and_add_the_rest(school):
    robot = school.guild.add_member(school.env.create_user("robot", bot=True))
    role = school.guild.create_role("Tutors")
    tutor = school.guild.add_member(school.env.create_user("tutor"), roles=[role])
    await school.teacher.slash(school.channel, "settings role", role=role)
    shown = await roster(school)
    await school.restart()
    shown = await pick(school, shown, "add", school.ana, robot, school.teacher, tutor, school.ben)
    assert "Added ana and ben" in said(shown)
    assert "robot. A bot cannot" in said(shown)
    assert "teacher and tutor. A teacher's play" in said(shown)
    assert "Roster · 1 student\nben" in said(await pick(school, shown, "remove", school.ana, school.cy))
    assert "A bot cannot" in said(await roster(school, add=robot))
    assert "A teacher's play" in said(await roster(school, add=tutor))


async def test_a_student_can_neither_see_nor_edit_it(school):
    for options in ({}, {"add": school.ana}):
        assert "Only a teacher" in said(await school.ana.slash(school.channel, "roster", **options))
    assert not await school.rows(select(members))


async def test_a_big_class_is_paged_and_names_stay_text(school):
    people = [school.student(name) for name in ("*a* @everyone", *(f"s{n:02}" for n in range(24)))]
    shown = await pick(school, await roster(school), "add", *people)
    assert shown.response.embeds[0].description.startswith("\\*a\\* @\u200beveryone\ns00")
    assert "@everyone" not in shown.response.content
    shown = await school.teacher.click(shown.response, label="Next")
    assert "Roster · 25 students\ns19\ns20\ns21\ns22\ns23\nPage 2 of 2" in said(shown)
    assert "s18" in said(await pick(school, shown, "remove", *people[-5:], page=2))


async def test_export_and_deletion_cover_a_student_who_never_played(school):
    await roster(school, add=school.ana)
    await roster(school, school.other_channel, add=school.ana)
    await roster(school, school.other_channel, remove=school.ana)
    file = (await school.ana.slash(school.channel, "privacy export")).response.attachments[0]
    stored = json.loads(await file.read())["members"]
    assert [(row["name"], bool(row["removed_at"])) for row in stored] == [("ana", False), ("ana", True)]
    await school.ana.click(
        (await school.ana.slash(school.channel, "privacy delete")).response, label="Delete"
    )
    assert not await school.rows(select(members))
