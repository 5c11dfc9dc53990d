"""What a game mode decides. The defaults give a plain guessing game."""

from random import Random
from typing import Literal

from bot.engine.board import show_scramble
from bot.engine.clues import mask_answer
from bot.engine.deck import Deck
from bot.engine.entries import Entry, Kind
from bot.engine.scrambling import given_tiles
from bot.engine.state import Play, Round, Rules

# What a mode is played on when nobody names one: a kind of list, or words of one of these kinds.
Use = Kind | Literal["unscramblable", "well known"]

_NOTHING_TO_SCRAMBLE = (
    "No word on this list can be scrambled: each is a single character, or would only spell another. "
    "If they have meanings, play recall or quiz. If not, add longer words or a column of readings."
)


class Mode:
    """One game's own rules and wording. Each file in `modes/` defines a subclass."""

    name: str
    summary: str
    prompt: str
    default_for: Use | None = None
    banner: str | None = None
    form_title = "Unscramble"
    wrong = "Wrong, try again"
    last_wrong = "Wrong, and that was your last guess. You are out for this word."
    out_of_guesses = "Out of guesses."
    again = "Do you want to continue [yes or no]"
    bye = "Goodbye!"
    challenge = "as many guesses as there are letters, with a hint after each"
    # For `?`: its button, what comes before the help, and what is said when there is none.
    help_label = "Meaning"
    help_intro = "The word means:"
    no_help = "This word has no meaning on the list. Try a hint instead."
    uses_given_scramble = False
    needs_meanings = False  # entries without one are never dealt
    has_board = False
    has_choices = False  # the word is shown, and its meaning is picked in private from `Round.choices`

    def words(self, deck: Deck) -> Deck:
        """The part of the deck that is dealt from."""
        return deck.with_meanings() if self.needs_meanings else deck.with_scrambles()

    def why_unplayable(self, deck: Deck) -> str:
        """For a deck of which no word could be dealt."""
        if not self.needs_meanings:
            return _NOTHING_TO_SCRAMBLE
        if not self.words(deck).entries:
            return (
                f"The {self.name} game needs meanings, and these words have none. "
                "Add them, such as: perro, dog. Or pick another list or mode."
            )
        return (
            f"The {self.name} game needs words with different meanings, and these have too few. "
            "Add more words, or pick another list or mode."
        )

    def deal(self, entry: Entry, rng: Random, deck: Deck) -> tuple[str, ...] | None:
        """The puzzle's tiles, or None when it has no fit scramble. `entry.word` is only the part to scramble."""
        given = self.uses_given_scramble and entry.scramble and given_tiles(entry.word, entry.scramble)
        return given or deck.scramble(entry.word, rng)

    def instruction(self, *, offer_help: bool) -> str:
        """`offer_help` is whether the player can type `?`, and would get something."""
        return self.prompt

    def question(self, round_: Round) -> str:
        """Any text that stands above the tiles."""
        return ""

    def shows_scramble(self, round_: Round) -> bool:
        return True

    def faces(self, round_: Round, tiles: tuple[str, ...]) -> tuple[str, ...]:
        """What a player sees of the tiles: one text for each, or none at all."""
        return tiles

    def shape(self, round_: Round, tiles: tuple[str, ...]) -> str:
        """A text whose spaces and punctuation the tiles are set into."""
        return round_.word

    def show(self, round_: Round, tiles: tuple[str, ...]) -> str:
        """The tiles' faces, as text."""
        return show_scramble(self.shape(round_, tiles), tiles)

    def has_help(self, round_: Round) -> bool:
        return bool(round_.entry.meaning)

    def help(self, round_: Round) -> str:
        """What `?` gives, for a word that has help."""
        return mask_answer(round_.entry.meaning or "", *round_.spellings)

    def is_also_good(self, round_: Round, deck: Deck, guess: str) -> bool:
        """Whether a guess that is not the answer fits this mode's puzzle as well, and so costs nothing."""
        return False

    def guess_limit(self, rules: Rules, round_: Round) -> int | None:
        return len(round_.tiles) if rules.challenge else None

    def refuses_guesses(self, rules: Rules) -> str | None:
        """Why a direct answer is not allowed, if it is not."""
        return None

    def praise(self, play: Play) -> str:
        return "You got it!"
