"""Lists, practice and reports agree on which words are the same."""

import pytest

from tests.features.reports.steps import Seen
from tests.school import said


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [("resign", "re-sign", 2), ("Maße", "Masse", 2), ("papa", "papá", 2), ("Garden", "ＧＡＲＤＥＮ", 1)],
)
async def test_a_list_a_report_and_practice_count_the_same_words(school, first, second, words):
    await school.save_list("Both", f"word,meaning\n{first},one thing\n{second},another thing\n")
    assert len((await school.bot.services.lists.get(school.guild.id, "Both")).deck.entries) == words

    for word in (first, second):
        await school.start(f"word,meaning\n{word},a thing\n", rounds=1)
        await school.guess(school.ana, "xyz")
        await school.teacher.slash(school.channel, "scramble skip")
    assert f"1 student · {words} word" in (await Seen.by(school.teacher, school.channel)).text
    assert f"{words} due" in said(await school.ana.slash(school.channel, "practice"))
