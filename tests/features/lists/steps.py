"""Steps that the tests of `/wordlist` share."""

import re

import discord

from bot.ui.text import length
from tests.school import buttons_of, labels_of

FRUIT = "apple,a red fruit\nbanana,a yellow fruit\ncherry,a small fruit\n"
HOSTILE = ["@everyone", "[click](https://x.example)", "<@123456789012345678> hi", "||spoiler||", "=SUM(A1)"]


async def run(school, command, by=None, **options):
    return await (by or school.teacher).slash(school.channel, f"wordlist {command}", **options)


async def attach(school, content, name="Unit 3", **options):
    data = content.encode() if isinstance(content, str) else content
    return await run(school, "upload", name=name, file=("words.csv", data), **options)


async def upload(school, content, name="Unit 3", **options):
    """Attach a file, and take the first answer to each question."""
    shown = await attach(school, content, name, **options)
    while "Something else" in labels_of(shown.response):
        shown = await school.teacher.click(shown.response, label=labels_of(shown.response)[0])
    return shown


async def save(school, content, name="Unit 3", **options):
    shown = await upload(school, content, name, **options)
    return await school.teacher.click(shown.response, label="Save")


def menu(shown, which):
    found = (item for item in buttons_of(shown.response) if item.custom_id.startswith(f"draft_{which}:"))
    return next(found, None)


async def with_menu(school, shown, which):
    return shown if menu(shown, which) else await pick(school, shown, "open", which)


async def pick(school, shown, which, value):
    shown = await with_menu(school, shown, which)
    return await school.teacher.select(shown.response, [value], custom_id=menu(shown, which).custom_id)


async def entries_of(school, name="Unit 3"):
    found = await school.bot.services.lists.find(school.guild.id, name)
    return found and found.deck.entries


async def attached(result):
    message = result.followups[-1] if result.followups else result.response
    assert message.ephemeral
    (file,) = message.attachments
    return file.filename, await file.read()


def assert_harmless(result):
    """No ping, link or spoiler, and within Discord's limits."""
    message = result.response
    texts = {message.content or "": 2000}
    for embed in message.embeds:
        texts |= {embed.title: 256, embed.description: 4096} | {field.value: 1024 for field in embed.fields}
    assert sum(map(length, texts)) <= 6000
    for text, limit in texts.items():
        assert length(text) <= limit
        assert not re.search(r"@everyone|@here|<@|\]\(|://|\|\|", re.sub(r"\\.", " ", text))
    for item in buttons_of(message):
        if isinstance(item, discord.SelectMenu):
            assert len(item.options) <= 25
            assert all(length(option.label) <= 100 for option in item.options)
