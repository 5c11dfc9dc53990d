"""Whatever a user names or types is marked, and must come back escaped wherever Discord draws markdown."""

import re

import discord
import pytest

from bot.engine.spelling.matching import same_letters
from tests.school import parts_of, word_file

pytestmark = pytest.mark.slow

_MARKED = re.compile(r"(\w+?)(\\?)~\\?~")
_WORDS = ("pumpkin", "window", "lantern")
_LIST = "word,meaning,sentence,unit\n" + "\n".join(
    f"{word} (note~~),meaning~~ {n},sentence~~ {word} here,unit~~" for n, word in enumerate(_WORDS)
)


def _markdown_in(message):
    """Labels, footers and authors show text as it is."""
    yield message.content or ""
    for embed in message.embeds:
        yield from (embed.title or "", embed.description or "")
        yield from (text for field in embed.fields for text in (field.name, field.value))
    yield from (each.content for each in parts_of(message) if isinstance(each, discord.TextDisplay))


async def test_no_users_text_is_drawn_as_markdown(school):
    room, texts = school.guild.create_text_channel("channel~~"), []
    ana, idle = school.student("student~~"), school.student("idle~~")
    teacher, name = school.teacher, "list~~"

    def read(result=None):
        replies = filter(None, (result.response, *result.followups)) if result else ()
        texts.extend(text for each in (*replies, *school.public(room)) for text in _markdown_in(each))
        return result and result.response

    async def run(command, /, by=teacher, **options):
        return read(await by.slash(room, command, **options))

    async def play_a_word():
        await run("scramble guess", by=ana, word="guess~~")
        for command in ("meaning", "hint", "status"):
            await run(f"scramble {command}", by=ana)
        letters = re.findall(r"(?m)^#+ (.+)", "\n".join(_markdown_in(school.last(room))))[-1]
        await run("scramble guess", by=ana, word=next(w for w in _WORDS if same_letters(w, letters)))

    for text in (f"{_LIST}\nold~~,gone", _LIST + "\ntwice~~,a\ntwice~~,a"):
        preview = await run("wordlist upload", name=name, file=word_file(text))
        read(await teacher.click(preview, label="Save"))
    await run("wordlist add", name=name, word="added~~", meaning="meaning~~", unit="unit~~")
    for word in ("added~~", "twice~~", "absent~~"):
        await run("wordlist remove", name=name, word=word)
    for command in ("show", "export", "worksheet", "options", "delete"):
        await run(f"wordlist {command}", name=name)
    await run("wordlist show", name=name, units="unknown~~")
    await run("wordlist list")
    await run("settings list", name=name)
    await run("settings role", role=school.guild.create_role("role~~"))
    await run("settings channels allow")
    await run("settings timezone", name="zone~~")
    read(await teacher.slash(school.channel, "scramble start"))
    await run("roster", add=idle)
    read(await teacher.click(await run("season", name="season~~"), label="Start season"))

    await run("scramble start", by=ana, file=word_file(_LIST, "file~~.csv"))
    await ana.send(room, "?")
    await run("scramble stop")
    await run("scramble start", units="unit~~", rounds=2, answers="everyone")
    await play_a_word()
    await run("scramble accept", answer="guess~~")
    await run("scramble next")
    await run("scramble guess", by=ana, word="wrong~~")
    await run("scramble next")
    read(await ana.click(school.last(room), label="My summary"))
    for options in ({}, {"student": ana}, {"game": "last"}, {"list": name}, {"game": "missing~~"}):
        await run("report", **options)
    for options in ({"where": "channel"}, {"who": "classes"}, {"season": "never~~"}):
        await run("leaderboard", **options)
    await run("stats", by=ana)
    await run("roster")
    await run("privacy erase", student=ana)
    await run("practice", by=ana, list=name)

    await run("homework set", list=name, words=1, due="due~~")
    await run("homework set", list=name, words=1, due="3d", units="unit~~")
    read(await ana.click(school.last(room), label="Start"))
    for command in ("homework status", "homework cancel"):
        await run(command)
    await run("daily set", time="8:30", list=name, units="unit~~")
    await run("match create", name="match~~", list=name, rounds=2, units="unit~~")
    read(await ana.click(await run("match join", name="match~~"), label="Join"))
    for command in ("start", "standings", "close"):
        await run(f"match {command}", name="match~~")
    await run("report", match="match~~")

    found = [each for text in texts for each in _MARKED.finditer(text)]
    assert {each.string for each in found if not each[2]} == set()
    shown = (
        "list file unit note meaning sentence student idle channel role season match guess wrong added old"
    )
    assert {each[1] for each in found} >= set(shown.split())
