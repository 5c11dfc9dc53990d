"""What a game mode decides. The defaults give a plain guessing game."""

from random import Random

from bot.engine.board import show_scramble
from bot.engine.deck import Deck
from bot.engine.entries import Entry, Kind
from bot.engine.scrambling import given_tiles
from bot.engine.state import Play, Round, Rules


class Mode:
    """One game's own rules and wording. Each file in `modes/` defines a subclass."""

    name: str
    summary: str
    prompt: str
    default_for: Kind | None = None
    banner: str | None = None
    wrong = "Wrong, try again"
    again = "Do you want to continue [yes or no]"
    bye = "Goodbye!"
    challenge = "as many guesses as there are letters, with a hint after each"
    uses_given_scramble = False
    has_board = False

    def deal(self, entry: Entry, rng: Random, deck: Deck) -> tuple[str, ...] | None:
        """The puzzle's tiles, or None when it has no fit scramble. `entry.word` is only the part to scramble."""
        given = self.uses_given_scramble and entry.scramble and given_tiles(entry.word, entry.scramble)
        return given or deck.scramble(entry.word, rng)

    def instruction(self, *, offer_meaning: bool) -> str:
        """`offer_meaning` is whether the player can type `?`, and would get a meaning."""
        return self.prompt

    def shape(self, round_: Round, tiles: tuple[str, ...]) -> str:
        """A text whose spaces and punctuation the tiles are set into."""
        return round_.word

    def show(self, round_: Round, tiles: tuple[str, ...]) -> str:
        return show_scramble(self.shape(round_, tiles), tiles)

    def guess_limit(self, rules: Rules, round_: Round) -> int | None:
        return len(round_.tiles) if rules.challenge else None

    def refuses_guesses(self, rules: Rules) -> str | None:
        """Why a direct answer is not allowed, if it is not."""
        return None

    def praise(self, play: Play) -> str:
        return "You got it!"
