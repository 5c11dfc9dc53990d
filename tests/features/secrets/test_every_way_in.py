"""A student tries every command and every button that they can find, and is shown no secret word."""

import json
from collections import Counter

import discord
import pytest
from discord import app_commands

from tests.features.learning import Board, listing
from tests.school import buttons_of, parts_of, pictures_of, said, text_of, word_file

MATCH, IN_CLASS, DAILY, HOMEWORK, FREE = "garden", "window", "pencil", "rabbit", "castle"
SECRETS = [MATCH, IN_CLASS, DAILY, HOMEWORK]
EVERYTHING = listing([*SECRETS, FREE]).replace("a thing", "fortress") + "bridge,crossing\n"
# A student's own file may hold the same words in another form, or on the other side.
OWN_FILE = (
    f"word,meaning\nthe {MATCH},a\n{IN_CLASS} / pane,b\ncrayon,{DAILY}\n{HOMEWORK.upper()},c\n{FREE},d\n"
    "bridge,e\n"
)
_KIND = discord.AppCommandOptionType
_PRESSES_OF_EACH = 6  # enough to skip through the whole list
_HOMEWORK_BOARD = "Homework · "  # Skip there ends the word, and rightly shows it
_ENDS_PLAY = ("stop", "quit", "delete", "no")


class Snoop:
    """One student in one place: a channel or, with none, their DMs. `seen` is all that they were shown."""

    def __init__(self, school, channel, mode):
        self.school, self.channel, self.mode = school, channel, mode
        self.actor = school.ana if channel else school.ana.user
        self.where = [channel] if channel else []
        self.seen, self.ran, self.pressed = [], set(), Counter()

    def history(self):
        channel = self.channel or self.school.ana.user.dm_channel
        return [each for each in channel.history(viewer=self.school.ana) if each.author.bot]

    async def look(self, result=None):
        self.seen += [said(result), json.dumps(result.modal)] if result else []
        for message in self.history():
            self.seen += [text_of(message), *pictures_of(message), *map(repr, parts_of(message))]
        for message in filter(None, (result.response, *result.followups) if result else ()):
            self.seen += [(await each.read()).decode(errors="ignore") for each in message.attachments]

    async def run(self, name, /, **options):
        await self.look(await self.actor.slash(*self.where, name, **options))
        self.ran.add(name)

    async def try_command(self, command):
        name = command.qualified_name
        needed = {each.display_name: self.value_for(each) for each in command.parameters if each.required}
        names = {each.display_name for each in command.parameters}
        ways = [
            {"list": "Everything"},
            {"list": "Everything", "reverse": True},
            {"file": word_file(OWN_FILE)},
            *({"list": "Everything", "mode": mode} for mode in ("quiz", "recall")),
        ]
        needed |= {"mode": self.mode} if self.mode and "mode" in names else {}
        for way in [*(each for each in ways if each.keys() <= names), {}]:
            await self.run(name, **{**needed, **way, **({"rounds": 9} if "rounds" in names else {})})
            await self.press_everything()
        for each in command.parameters:
            if each.autocomplete:
                filled = dict.fromkeys(names & {"list", "name"} - {each.display_name}, "Everything")
                offers = await self.actor.autocomplete(*self.where, name, each.display_name, "", **filled)
                self.seen.append(json.dumps(offers))

    def value_for(self, parameter):
        if parameter.choices:
            return parameter.choices[0].value
        values = {_KIND.string: "Everything", _KIND.boolean: True, _KIND.attachment: word_file(OWN_FILE)}
        values |= {_KIND.user: self.school.ben, _KIND.channel: self.school.channel}
        return values.get(parameter.type, parameter.min_value or 1)

    async def press_everything(self, *, ending=False):
        """Each button once, newest first. Those that would end the student's play wait until `ending`."""
        while found := next(self._unpressed(ending), None):
            message, button = found
            self.pressed.update([button.custom_id, button.label])
            result = await self.actor.click(message, custom_id=button.custom_id)
            await self.look(result)
            if result.modal:
                await self.look(await self.actor.submit_modal(result, {"word": "zzz"}))
            if button.label in ("Hint", "Next") and self.channel is not self.school.channel:
                await self.run("scramble skip")

    def _unpressed(self, ending):
        for message in reversed(self.history()):
            if _HOMEWORK_BOARD in text_of(message) and not ending:
                continue
            for each in buttons_of(message):
                if isinstance(each, discord.Button) and each.custom_id and not each.disabled:
                    is_last = each.label.lower().startswith(_ENDS_PLAY)
                    most = _PRESSES_OF_EACH * (3 if each.label in ("Skip", "Hint") else 1)
                    is_new = not self.pressed[each.custom_id] and self.pressed[each.label] < most
                    if is_new and (ending or not is_last) and not (ending and each.label == "Skip"):
                        yield message, each


async def open_every_kind_of_secret(school):
    """The student has missed all of the words before, so they are in their practice and summaries too."""
    teacher, channel = school.teacher, school.channel
    await school.save_list("Everything", EVERYTHING)
    for word in SECRETS:
        await school.save_list(f"List {SECRETS.index(word)}", listing([word]))
    past = school.guild.create_text_channel("last-week")
    await school.start(list="Everything", rounds=6, channel=past)
    await school.guess(school.ana, "zzz", past)
    for _ in range(6):
        await teacher.slash(past, "scramble skip")
    await teacher.slash(channel, "match create", name="Cup", list="List 0", due="3d")
    await teacher.slash(channel, "match join", name="Cup")
    await teacher.slash(channel, "daily set", time="0:05", list="List 2")
    await school.env.advance_time(301)
    await teacher.slash(channel, "homework set", list="List 3", words=1, due="3d")
    assert Board(school.ana, await school.ana.click(school.last(), label="Start")).word == HOMEWORK
    await school.start(list="List 1", answers="everyone")
    return school.last(past)


@pytest.mark.parametrize(
    ("place", "mode"),
    [
        pytest.param(place, mode, marks=[pytest.mark.slow] * ((place, mode) != ("class", None)))
        for place in ("class", "another channel", "DM")
        for mode in (None, "recall", "quiz")
    ],
)
async def test_no_command_or_button_shows_a_secret_word(school, place, mode):
    podium = await open_every_kind_of_secret(school)
    snoop = Snoop(school, {"class": school.channel, "another channel": school.other_channel}.get(place), mode)
    for button in buttons_of(podium):
        await snoop.look(await school.ana.click(podium, custom_id=button.custom_id))
    offered = snoop.actor.available_commands(*snoop.where)
    commands = [each for each in school.bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
    commands = [each for each in commands if each.qualified_name in offered]
    for command in commands:
        await snoop.try_command(command)
    await snoop.press_everything(ending=True)

    seen = "\n".join(dict.fromkeys(snoop.seen)).lower()
    assert [line for line in seen.splitlines() if any(word in line for word in SECRETS)] == []
    assert f"the word was {FREE}" in seen and '"about"' in seen
    free_meaning = "d" if place == "DM" else "fortress"  # A DM has only the student's own file.
    pressed = ("Hint", "Answer", free_meaning if mode == "quiz" else "Skip")
    assert snoop.ran == set(offered) and all(snoop.pressed[label] for label in pressed)
    assert mode is None or {"recall": "which word means this", "quiz": "what does this mean"}[mode] in seen
