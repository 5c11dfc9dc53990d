"""What only a teacher sees is wholly English, whatever language the students read."""

import re

from discord import app_commands

from bot.language import LANGUAGES
from tests.cogs.test_teachers_commands import MARK, options_for
from tests.features.learning import listing
from tests.language.vocabulary import texts_in
from tests.school import labels_of, said


def _japanese_in(result):
    private = [each for each in (result.response, *result.followups) if each and each.ephemeral]
    texts = (
        text
        for each in private
        for text in texts_in(each.content, [embed.to_dict() for embed in each.embeds], each.components)
    )
    return [text for text in texts if re.search("[\u3040-\u9fff]", text.replace(LANGUAGES["ja"], ""))]


async def test_teachers_commands_and_home_answer_in_english(school):
    teacher, channel = school.teacher, school.channel
    await school.save_list("Things", listing())
    await teacher.slash(channel, "settings language", name="ja")
    results = [
        await teacher.slash(channel, "homework set", list="Things", words=2, due="3d", units="1"),
        await teacher.slash(channel, "homework set", list="Things", words=2, due="3d", units="9"),
        await teacher.slash(channel, "wordlist show", name="Thing"),
        await teacher.slash(channel, "wordlist delete", name="Things"),
        await teacher.slash(channel, "wordlist list"),
    ]
    for command in school.bot.tree.walk_commands():
        is_teachers = isinstance(command, app_commands.Command) and command.description.startswith(MARK)
        if is_teachers and command.name != "language":
            results.append(
                await teacher.slash(channel, command.qualified_name, **options_for(command, school))
            )
    home = (await teacher.slash(channel, "scramble help")).response
    results += [await teacher.click(home, label=label) for label in labels_of(home)]
    assert [text for each in results for text in _japanese_in(each)] == []

    assert _japanese_in(await teacher.click(home, label="For students"))
    assert _japanese_in(await teacher.slash(channel, "practice", list="halloween"))
    assert "Only a teacher" not in said(await school.ana.slash(channel, "roster"))
