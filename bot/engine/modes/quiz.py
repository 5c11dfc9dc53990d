"""See the word, and pick its meaning from up to four, in one try."""

from random import Random

from bot.engine.lists.deck import Deck
from bot.engine.lists.entries import Entry
from bot.engine.lists.reversal import senses_of
from bot.engine.mode import Mode
from bot.engine.spelling.clues import mask_answer
from bot.engine.spelling.letters import tiles_of
from bot.engine.state import Round, Rules
from bot.translatable import translatable


class _Quiz(Mode):
    name = "quiz"
    summary = translatable("pick the word's meaning")
    prompt = translatable("What does this mean? You have one try.")
    prompt_with_help = translatable('What does this mean? You have one try. Type "?" for an example.')
    default_for = "unscramblable"
    last_wrong = translatable("Not that one, and that was your one try.")
    out_of_guesses = translatable("Not that one.")
    challenge = translatable("Challenge: one try, as in every quiz")
    # Translators: A button that shows the word in a sentence.
    help_label = translatable("Example")
    help_line = translatable("Example: {help}")
    no_help = translatable(
        "Here the meaning is the answer, and this word has no example. Pick one of the meanings."
    )
    needs_meanings = True
    has_choices = True

    def deal(self, entry: Entry, rng: Random, deck: Deck) -> tuple[str, ...]:
        return tiles_of(entry.word)

    def question(self, round_: Round) -> str:
        """The whole cell, as its note may say which sense is meant. A note may also just translate it."""
        entry, note = round_.entry, round_.note
        word = entry.word.replace(note, mask_answer(note, *senses_of(entry))) if note else entry.word
        return f"{word} ({entry.reading})" if entry.reading else word

    def shows_scramble(self, round_: Round) -> bool:
        return False

    def faces(self, round_: Round, tiles: tuple[str, ...]) -> tuple[str, ...]:
        return ()

    def show(self, round_: Round, tiles: tuple[str, ...]) -> str:
        return ""

    def has_help(self, round_: Round) -> bool:
        return bool(round_.entry.sentence)

    def help(self, round_: Round) -> str:
        return mask_answer(round_.entry.sentence or "", *senses_of(round_.entry))

    def guess_limit(self, rules: Rules, round_: Round) -> int:
        return 1


MODE = _Quiz()
