"""Choose and scramble the words of a worksheet."""

from itertools import islice
from random import Random

from bot.documents.worksheet import Puzzle, worksheet_html
from bot.engine.clues import mask_answer
from bot.engine.deck import Deck
from bot.engine.entries import Entry
from bot.engine.letters import spell_out
from bot.engine.scrambling import given_tiles
from bot.errors import UserError

MOST_WORDS = 200

_LONGEST_MEANING = 300
# Drawn in case some words have no fit scramble.
_SPARE_WORDS = 20


def make_worksheet(title: str, deck: Deck, wanted: int, seed: int) -> tuple[bytes, int]:
    """Blocks. Returns the page, and how many words are on it."""
    rng = Random(seed)
    wanted = min(wanted, MOST_WORDS)
    drawn = rng.sample(deck.entries, min(len(deck.entries), wanted + _SPARE_WORDS))
    puzzles = list(islice(filter(None, (_puzzle(entry, deck, rng) for entry in drawn)), wanted))
    if not puzzles:
        raise UserError(
            "I found no scramble fit to print: each spells another word of the list, or a rude one. "
            "Add some longer words with /wordlist add."
        )
    return worksheet_html(title, puzzles).encode(), len(puzzles)


def _puzzle(entry: Entry, deck: Deck, rng: Random) -> Puzzle | None:
    given = entry.scramble and given_tiles(entry.word, entry.scramble)
    tiles = given or deck.scramble(entry.word, rng)
    return Puzzle(spell_out(entry.word, tiles), _clue(entry), entry.word) if tiles else None


def _clue(entry: Entry) -> str | None:
    if not entry.meaning:
        return None
    # More is masked than is shown, so that the cut cannot leave half of the answer standing.
    masked = mask_answer(entry.meaning[: 3 * _LONGEST_MEANING], entry.word)
    return masked if len(masked) <= _LONGEST_MEANING else f"{masked[:_LONGEST_MEANING]}…"
