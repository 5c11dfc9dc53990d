"""A big word list: the importer's time and memory against a tenth of it."""

import time
import tracemalloc
from random import Random

from benchmarks.seeding import made_up_words
from benchmarks.sizes import Figures, Sizes, require
from bot.importers import read_word_list
from bot.services.workers import in_worker

_CELLS = ("{0}", "{0}", "el {0}", "el {0}, la {0}a", "{0}o/a", "{0} (formal)")
_TURNS = 3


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


async def importing(sizes: Sizes) -> Figures:
    rows = sizes.import_rows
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
