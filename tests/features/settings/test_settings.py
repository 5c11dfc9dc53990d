"""`/settings`, and that each setting takes effect."""

from tests.features.lists.steps import FRUIT, assert_harmless, save
from tests.school import School, said

COMMANDS = {
    "show": {},
    "list": {"name": "easy"},
    "channels allow": {},
    "channels remove": {},
    "channels clear": {},
    "hosts": {"who": "teachers"},
    "timezone": {"name": "London"},
    "speed": {"enabled": False},
    "retention": {"days": 30},
}


async def settings(school, command, by=None, **options):
    result = await (by or school.teacher).slash(school.channel, f"settings {command}", **options)
    assert result.ephemeral
    return said(result)


def stored(school):
    return school.bot.services.guilds[school.guild.id]


async def test_students_are_refused(school):
    before = stored(school)
    for command, options in COMMANDS.items():
        assert "Only a teacher" in await settings(school, command, school.ana, **options)
    assert "Manage Server" in await settings(school, "role", school.ana)
    assert stored(school) == before


async def test_only_a_manager_names_the_teacher_role(school):
    role = school.guild.create_role("@here [Tutors](https://x.example)")
    tutor = school.guild.add_member(school.env.create_user("tutor"), roles=[role])
    assert "Only a teacher" in await settings(school, "show", tutor)
    assert_harmless(await school.teacher.slash(school.channel, "settings role", role=role))
    assert "Tutors" in await settings(school, "show", tutor)
    assert "Only someone with Manage Server" in await settings(school, "role", tutor)
    assert "every student a teacher" in await settings(school, "role", role=school.guild.default_role)
    assert stored(school).teacher_role_id == role.id
    await settings(school, "role")
    assert "Only a teacher" in await settings(school, "show", tutor)


async def test_the_default_list_is_played(school):
    await save(school, FRUIT)
    assert "There is no list called" in await settings(school, "list", name="nothing")
    assert "Default list: Unit 3" in await settings(school, "list", name="unit 3")
    assert "started Unit 3" in said(await school.start())
    assert "Default list: everyday" in await settings(school, "list")


async def test_games_run_only_in_the_allowed_channels(school):
    a, b = f"<#{school.channel.id}>", f"<#{school.other_channel.id}>"
    assert "any channel now" in await settings(school, "channels remove")
    for _ in range(2):
        assert f"only {b}" in await settings(school, "channels allow", channel=school.other_channel)
    assert f"run in {b}" in (await school.start(FRUIT)).response.content
    assert "not among the allowed" in await settings(school, "channels remove")
    assert f"only {b} and {a}" in await settings(school, "channels allow")
    assert "started" in said(await school.start(FRUIT))
    assert f"only {a}" in await settings(school, "channels remove", channel=school.other_channel)
    assert "no longer limited" in await settings(school, "channels remove")
    await settings(school, "channels allow")
    assert "any channel" in await settings(school, "channels clear")
    assert "started" in said(await school.start(FRUIT, channel=school.other_channel))


async def test_a_deleted_role_or_channel_is_pointed_out(school):
    await school.bot.services.guilds.change(school.guild.id, teacher_role_id=1, channel_ids=(2,))
    shown = await settings(school, "show")
    assert "the teacher role has been deleted" in shown
    assert "/settings channels clear" in shown


async def test_bad_values_change_nothing(school):
    before = stored(school)
    assert "Did you mean Europe/London" in await settings(school, "timezone", name="Londn")
    for days in (6, 0, -1, 2**50):
        assert "Give 7 to" in await settings(school, "retention", days=days)
    assert stored(school) == before


async def test_settings_outlive_a_restart_and_stay_on_their_server(school):
    offered = await school.teacher.autocomplete(school.channel, "settings timezone", "name", "tok")
    assert "It is 09:00 on Thursday there" in await settings(school, "timezone", name=offered[0]["value"])
    await settings(school, "speed", enabled=False)
    await settings(school, "retention", days=7)
    await school.restart()
    assert "Asia/Tokyo\nSpeed bonus: off\nAttempts are kept: for 7 days" in await settings(school, "show")
    other = School(school.env, "Other")
    assert "UTC\nSpeed bonus: on\nAttempts are kept: for ever" in await settings(other, "show")
    await settings(school, "retention")
    assert stored(school).retention_days is None
