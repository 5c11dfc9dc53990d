"""The largest match still fits in Discord's messages."""

import discord
import pytest

from bot.ui.text import length
from tests.features.learning import listing
from tests.features.matches.steps import finals
from tests.school import labels_of, parts_of, text_of

MOST_TEXT, MOST_COMPONENTS = 4000, 40
NAMES = [f"{'*_~|`' * 6}{number:02}" for number in range(25)]


@pytest.mark.slow
async def test_the_final_standings_of_25_classes_with_names_full_of_markdown(school):
    cup = "_*" * 20
    await school.save_list("Unit", listing(["garden"]))
    await school.teacher.slash(school.channel, "match create", name=cup, list="Unit", rounds=1, due="3d")
    channels = [school.guild.create_text_channel(name) for name in NAMES]
    for number, channel in enumerate(channels):
        lobby = (await school.teacher.slash(channel, "match join", name=cup)).response
        await school.student(f"pupil{number}").click(lobby, label="Join")
    await school.teacher.slash(channels[0], "match start", name=cup)
    await school.guess(school.ana, "garden", channels[0])
    await school.teacher.slash(channels[0], "match close", name=cup)

    (final,) = finals(school, channels[0])
    texts = [each.content for each in parts_of(final) if isinstance(each, discord.TextDisplay)]
    assert sum(map(length, texts)) <= MOST_TEXT
    assert len(parts_of(final)) <= MOST_COMPONENTS
    assert [name for name in NAMES if name not in text_of(final)] == []
    assert text_of(final).count("took part") == 25
    assert "My summary" in labels_of(final)
    assert all(len(finals(school, channel)) == 1 for channel in channels)
