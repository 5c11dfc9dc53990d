"""Moves in one server, while one user of another gives the bot the heaviest work that it accepts."""

import asyncio
from collections.abc import Awaitable
from itertools import permutations
from random import Random

from benchmarks.meanwhile import GAMES, move_times
from benchmarks.seeding import made_up_words
from benchmarks.sizes import DISCORD_WAITS_SECONDS, Figures, Sizes, latencies, require
from benchmarks.testbed import Testbed, running
from tests.standin import Answer, Channel, File

_UPLOADS = 12
_PRACTICES = 30
_BYTES_A_ROW = 95  # so 100,000 rows come to 9.5 MB
_PATIENCE_SECONDS = 300


def _big_list(rows: int) -> bytes:
    words = made_up_words(rows, Random(rows))
    lines = (f"{word},meaning {number} {'as a teacher writes it ' * 4}" for number, word in enumerate(words))
    return "\n".join(["word,meaning", *(line[: _BYTES_A_ROW - 1] for line in lines)]).encode()


class _HeavyUser:
    """A teacher in a server of their own, as anyone can be."""

    def __init__(self, testbed: Testbed, rows: int) -> None:
        self._discord = discord = testbed.discord
        guild = discord.guild()
        self._user = discord.member(guild, "Heavy", teacher=True)
        self._channel, self._dm = discord.channel(guild), discord.dm(self._user)
        self._rows = rows
        self._big = File("big.csv", _big_list(rows))
        self._orderings = File("planets.txt", "\n".join(map("".join, permutations("planets"))).encode())
        long = b"very long " * (rows * 9)
        self._long_meaning = File("long.csv", b'\xef\xbb\xbf"word","meaning"\r\n"planet","%b"\r\n' % long)

    def _ask(self, channel: Channel, command: str, **options: object) -> Awaitable[Answer]:
        return self._discord.slash(self._user, channel, command, **options).answer(_PATIENCE_SECONDS)

    async def do_it_all(self) -> None:
        await self._send_orderings()
        await self._play_long_meaning()
        await self._upload()
        await self._practise()
        await self._create_match_and_export()

    async def _send_orderings(self) -> None:
        answer = await self._ask(self._dm, "scramble start", file=self._orderings)
        require("can be scrambled" in answer.text, f"The orderings were answered with {answer.text!r}")

    async def _play_long_meaning(self) -> None:
        await self._ask(self._dm, "scramble start", file=self._long_meaning)
        for word in ("tenalp", "netalp", "talpen", "lapten"):
            answer = await self._ask(self._dm, "scramble guess", word=word)
            require("Wrong" in answer.text, f"A guess at the long meaning was answered with {answer.text!r}")
        await self._ask(self._dm, "scramble stop")

    async def _upload(self) -> None:
        answers = await asyncio.gather(
            *(
                self._ask(self._channel, "wordlist upload", name="Big", file=self._big)
                for _ in range(_UPLOADS)
            )
        )
        preview = next((each for each in answers if f"{self._rows:,} words" in each.text), None)
        require(preview, "No upload was previewed")
        assert preview
        saved = await self._discord.click(self._user, preview.message, "Save").answer(_PATIENCE_SECONDS)
        require(f"{self._rows:,} words" in saved.text, f"Save was answered with {saved.text!r}")

    async def _practise(self) -> None:
        for _ in range(_PRACTICES):
            answer = await self._ask(self._channel, "practice", list="Big")
            require("Practice" in answer.text, f"/practice was answered with {answer.text!r}")

    async def _create_match_and_export(self) -> None:
        await self._ask(self._channel, "match create", name="Cup", list="Big")
        await self._ask(self._channel, "practice", list="Big")
        await self._ask(self._channel, "privacy export")


async def bystander(sizes: Sizes) -> Figures:
    testbed = Testbed(GAMES)
    user = _HeavyUser(testbed, sizes.import_rows)
    async with running(testbed):
        seconds = await move_times(testbed, user.do_it_all())
    return {
        "bystander_worst_ms": 1000 * max(seconds),
        "bystander_moves_past_3_s": sum(each > DISCORD_WAITS_SECONDS for each in seconds),
        **latencies("bystander", seconds),
    }
