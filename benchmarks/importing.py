"""A big word list: the importer's time and memory against a tenth of it, and play during its upload."""

import asyncio
import time
import tracemalloc
from random import Random

from benchmarks import meanwhile
from benchmarks.seeding import made_up_words
from benchmarks.sizes import Figures, Sizes, require
from benchmarks.testbed import Testbed, running
from bot.importers import read_word_list
from bot.services.workers import in_worker
from tests.standin import File

_CELLS = ("{0}", "{0}", "el {0}", "el {0}, la {0}a", "{0}o/a", "{0} (formal)")
_TURNS = 3
_PATIENCE_SECONDS = 300  # Saving gives way to the moves, so a slow computer may take minutes.


def _word_file(rows: int) -> bytes:
    rng = Random(rows)
    words = made_up_words(rows, rng)
    lines = (
        f'"{rng.choice(_CELLS).format(word)}","meaning {number}, as a teacher writes it",Unit {number // 25 + 1}'
        for number, word in enumerate(words)
    )
    return "\n".join(["word,meaning,unit", *lines]).encode()


def _cpu_seconds(data: bytes, rows: int, times: int) -> float:
    began = time.process_time()
    for _ in range(times):
        require(len(read_word_list(data).entries) == rows, "The importer dropped rows")
    return (time.process_time() - began) / times


def _peak_bytes(data: bytes) -> int:
    tracemalloc.start()
    try:
        read_word_list(data)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _turn(big: bytes, small: bytes, rows: int) -> tuple[float, float]:
    read_word_list(small)  # Loads what the importer loads once.
    return _cpu_seconds(big, rows, 1), _cpu_seconds(small, rows // 10, 10)


async def _growth(rows: int) -> Figures:
    big, small = _word_file(rows), _word_file(rows // 10)
    # As in the bot, the importer has a new process to itself.
    turns = [await in_worker(_turn, big, small, rows) for _ in range(_TURNS)]
    big_seconds, small_seconds = (sum(each) / _TURNS for each in zip(*turns, strict=True))
    # Not in a worker: tracing slows the importer past a worker's time limit.
    read_word_list(small)
    peak = _peak_bytes(big)
    return {
        "import_time_100000_vs_10000": big_seconds / small_seconds,
        "import_memory_100000_vs_10000": peak / _peak_bytes(small),
        "import_cpu_seconds": big_seconds,
        "import_peak_mb": peak / 1e6,
        "import_file_mb": len(big) / 1e6,
    }


async def _upload(testbed: Testbed, file: File, rows: int) -> None:
    discord, guild = testbed.discord, testbed.guilds[0]
    teacher, channel = discord.member(guild, "Teacher", teacher=True), discord.channel(guild)
    asked = discord.slash(teacher, channel, "wordlist upload", name="Big", file=file)
    preview = await asked.answer(_PATIENCE_SECONDS)
    saved = await discord.click(teacher, preview.message, "Save").answer(_PATIENCE_SECONDS)
    require(f"{rows:,} words" in saved.text, f"Save was answered with {saved.text!r}")


async def importing(sizes: Sizes) -> Figures:
    file = File("big.csv", _word_file(sizes.import_rows))
    testbed = Testbed(meanwhile.GAMES)
    async with running(testbed):
        at_rest = await meanwhile.moves_during("rest", testbed, asyncio.sleep(sizes.turns / 10))
        busy = await meanwhile.moves_during("upload", testbed, _upload(testbed, file, sizes.import_rows))
    return await _growth(sizes.import_rows) | at_rest | busy
