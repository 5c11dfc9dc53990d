"""A seeded fuzz of the importer and of play on what it reads.

FUZZ_SECONDS=600 goes on to further seeds and larger files, from FUZZ_SEED, and allows the event loop 50 ms.
"""

import gc
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from random import Random

import pytest

from bot.engine import moves
from bot.engine.lists.deck import DeckOptions
from bot.engine.modes import all_modes
from bot.engine.state import Rules
from bot.engine.typed import classify
from bot.errors import UserError
from bot.importers import is_container, read_word_list
from bot.importers.limits import MAX_MEANING, MAX_UNITS_A_WORD
from bot.services.session import NewGame, Origin, begin, encode
from bot.services.words.decks import StoredDeck
from bot.services.words.narrowing import narrow
from bot.services.words.reading import SMALL_FILE
from bot.ui.cards.scenes import Scenes
from bot.ui.cog import ModeCog
from bot.wording.play import Wording
from tests.engine.table import TEACHER
from tests.faults.fuzz import word_file

LONG_SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))
QUICK_SEEDS = range(40)
SIZES = (300, 5000, 40_000, 40_000, 300_000) if LONG_SECONDS else (300, 3000, 10_000)
# Of a thread's own CPU time. The quick run's is so generous that only unbounded work passes it.
ALLOWED_SECONDS = 0.05 if LONG_SECONDS else 2
LARGEST_STATE = 100_000


class Case:
    """One file, read and then played in every mode. It notes each step that would hold the event loop too long."""

    def __init__(self, seed):
        self.seed = seed
        self.rng = Random(seed)
        self.slow = {}
        self.reached = Counter()

    def note(self, step, seconds):
        if seconds > ALLOWED_SECONDS:
            self.slow[step] = round(seconds, 3)

    @contextmanager
    def on_the_loop(self, step):
        began = time.thread_time()
        with suppress(UserError):
            yield
        self.note(step, time.thread_time() - began)

    def in_a_thread(self, step, function, *args, **options):
        """Work in a thread holds the loop for as long as it keeps the GIL."""
        with ThreadPoolExecutor(1) as thread:
            last, job = time.process_time(), thread.submit(function, *args, **options)
            while LONG_SECONDS and not job.done():
                time.sleep(0.002)
                self.note(step, -last + (last := time.process_time()))
            return job.result()

    def run(self):
        data, choices = word_file(self.seed, SIZES)
        rng = self.rng
        options = DeckOptions(rng.choice(("en", "es", "und")), rng.random() < 0.2, rng.random() < 0.2)
        try:
            if len(data) > SMALL_FILE or is_container(data):  # The bot reads these in another process.
                entries = read_word_list(data, choices).entries
            else:
                entries = self.in_a_thread("read", read_word_list, data, choices).entries
            deck = self.in_a_thread("deck", StoredDeck, entries, options)
            if rng.random() < 0.15:
                deck = self.in_a_thread("narrow", narrow, deck, rng.choice((None, "1")), reverse=True).deck
        except UserError:
            self.reached["refusal"] += 1
            return self
        for entry in entries:
            assert max(len(entry.meaning or ""), len(entry.sentence or "")) <= MAX_MEANING
            assert len(entry.units) <= MAX_UNITS_A_WORD
        for mode in all_modes():
            self.play(deck, mode)
        return self

    def play(self, deck, mode):
        rng, session = self.rng, None
        rules = Rules(
            mode, rng.choice((None, 5)), challenge=rng.random() < 0.3, instant=True, limit_bursts=False
        )
        new = NewGame(Origin(1, 1, "fuzz"), rules, deck, TEACHER, self.seed)
        scenes = Scenes(lambda: 0)
        scenes.styles.update(dict.fromkeys(all_modes(), ModeCog.__new__(ModeCog)))
        with self.on_the_loop(f"{mode} start"):
            session = begin(new, 0)
        for number in range(8 if session else 0):
            word = session.game.round.word
            guess = "".join(rng.sample(word, len(word)))
            move = (
                moves.Guess(guess, player=TEACHER),
                rng.choice((moves.AskMeaning, moves.AskHint, moves.Shuffle))(player=TEACHER),
                rng.choice((moves.Guess(word, player=TEACHER), moves.Skip(player=TEACHER))),
                moves.Continue(True, player=TEACHER),
            )[number % 4]
            with self.on_the_loop(f"{mode} {type(move).__name__}"):
                classify(session.game, deck, guess)
                session.saved, step = session.saved.after(move, deck, number)
                assert len(encode(session.game)) < LARGEST_STATE
                Wording().feedback(step, TEACHER.id)
                self.reached["move"] += 1
            with self.on_the_loop(f"{mode} cards"):
                scenes.public(session, session.game)
                scenes.board(session, TEACHER.id)


@pytest.mark.slow
def test_no_file_crashes_the_importer_or_a_game_or_holds_the_event_loop():
    ends = time.monotonic() + LONG_SECONDS
    reached, slow = Counter(), {}
    for seed in count(int(os.environ.get("FUZZ_SEED", 0))) if LONG_SECONDS else QUICK_SEEDS:
        gc.disable()  # What a collection costs depends on the tests that ran before.
        try:
            case = Case(seed).run()
        except Exception as error:
            error.add_note(f"FUZZ_SEED={seed}")
            raise
        finally:
            gc.enable()
        reached += case.reached + Counter(files=1)
        if case.slow:
            slow[seed] = case.slow
            print(seed, case.slow, flush=True)
        if LONG_SECONDS and time.monotonic() > ends:
            break
    print(dict(reached))
    assert not slow
    assert reached["move"] > 3 * reached["files"]
    assert reached["refusal"]
