"""The simulated server: who is in it, and what greets a newcomer."""

from typing import NamedTuple

import discord
import simcord

from bot.engine.state import Player, Rules
from bot.services.session import NewGame, Origin, Session
from bot.ui.client import ScrambleBot

_CLASSES = "AB"
_STUDENTS_IN_A_CLASS = 3
_OPENING_LIST = "easy"
_OPENING_WORDS = 3
# The command, and the home's Start a lesson. A match stops a class's game by itself.
_STARTS_A_GAME = ("scramble start", "lesson")
_WELCOME = (
    "**Welcome!** This is the real bot, in a simulated school. The menu at the top changes who you are, "
    "and in which class. Type `/` to see the commands. As Teacher, `/scramble help` gives you buttons."
)
_PLAY = "Press **Answer** to play, or just type the word."
_START = "Start a game here with `/scramble start`, or bring this class into a match with `/match join`."


class Seat(NamedTuple):
    """A person and a channel that the demo's visitor can play as."""

    person: simcord.MemberActor
    channel: simcord.ChannelHandle

    @property
    def id(self) -> str:
        return f"{self.person.id}-{self.channel.id}"

    @property
    def name(self) -> str:
        return f"{self.person.name} in #{self.channel.name}"


class School:
    """A teacher and two classes. The first class has a game running once `env` has settled."""

    def __init__(self, env: simcord.Env, bot: ScrambleBot) -> None:
        self.env = env
        self.seats: list[Seat] = []
        self._services = bot.services
        self._opening_game: Session | None = None
        # A listener runs as the bot's own work, and so on the simulated clock.
        bot.add_listener(self._greet, "on_guild_channel_create")
        guild = env.create_guild("Demo school")
        staff = guild.create_role("Teachers", permissions=discord.Permissions(manage_guild=True))
        teacher = guild.add_member(env.create_user("Teacher"), roles=[staff])
        for letter in _CLASSES:
            channel = guild.create_text_channel(f"class-{letter.lower()}")
            names = (f"Student {letter}{number + 1}" for number in range(_STUDENTS_IN_A_CLASS))
            students = [guild.add_member(env.create_user(name)) for name in names]
            self.seats += [Seat(person, channel) for person in (teacher, *students)]

    async def make_way_for(self, action: str, channel: simcord.ChannelHandle) -> None:
        """Stop the demo's opening game if it would refuse this action: a command's name or a button's id."""
        teacher, first_class = self.seats[0]
        running = self._services.sessions.running_at(channel.id)
        if action in _STARTS_A_GAME and running is not None and running is self._opening_game:
            await teacher.slash(first_class, "scramble stop")

    async def _greet(self, channel: discord.TextChannel) -> None:
        teacher, first_class = self.seats[0]
        if channel.id != first_class.id:
            await channel.send(_START)
            return
        await channel.send(f"{_WELCOME}\n{_PLAY}")
        words = await self._services.lists.get(channel.guild.id, _OPENING_LIST)
        # Unlike other games it never ends for want of players, however late the page is opened.
        rules = Rules("meanings", _OPENING_WORDS, idle_seconds=None)
        host = Player(teacher.id, teacher.name, teacher=True)
        (self._opening_game,) = await self._services.sessions.start(
            NewGame(Origin(channel.guild.id, channel.id, words.name), rules, words.deck, host)
        )
