"""A class playing on the stand-in, and ways to see what the bot has kept."""

import asyncio

from sqlalchemy import select

from bot.storage.database import connect_as_is, parse_url
from bot.storage.tables import attempts
from tests.standin import File
from tests.standin.waiting import TIMEOUT

WORD = "pumpkin"
WORDS = File("words.csv", b"word,meaning\npumpkin,A large orange fruit\n")


class Lesson:
    def __init__(self, discord, shard=0):
        self.discord = discord
        self.guild = discord.guild(shard=shard)
        self.channel = discord.channel(self.guild)
        self.teacher = discord.member(self.guild, "Teacher", teacher=True)

    async def start(self):
        await self.discord.slash(self.teacher, self.channel, "scramble start", file=WORDS)
        await self.channel.wait_for(lambda message: "Answer" in message.buttons)

    def guess(self, word, name="Student"):
        student = self.discord.member(self.guild, name)
        return self.discord.slash(student, self.channel, "scramble guess", word=word)

    async def win(self):
        await self.guess(WORD, "Winner")
        await self.channel.wait_for(lambda message: "Winner" in message.text and WORD in message.text)


def stored_guesses(database_url):
    with connect_as_is(parse_url(database_url)) as connection:
        return sorted(connection.scalars(select(attempts.c.text)))


async def until(probe, timeout=TIMEOUT):
    async with asyncio.timeout(timeout):
        while not await probe():
            await asyncio.sleep(0.05)
