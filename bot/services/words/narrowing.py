"""What `units` and `reverse` make of a list. Every command that has those options comes here."""

import re

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.lists.deck import DeckOptions
from bot.engine.lists.entries import Entry, played_meaning
from bot.engine.lists.reversal import reverse
from bot.engine.lists.units import Unit, positions_in, title_of
from bot.errors import UserError
from bot.language import Phrase, counted, say, say_count
from bot.lexicon import guess_language
from bot.services.words.decks import StoredDeck

# Marks the entries asked for while a list is turned round, which merges some. No real unit is nameless.
_CHOSEN = ""
_REVERSED = "reversed"
# What `title_of` puts around the names that a list gives its units.
_NUMBERED_UNIT = re.compile(r"(?:^|(?<=, )|(?<= – ))Unit (\d[\w.-]*)(?=$|, | – )")
_MANY_UNITS = re.compile(r"(?<=… \()([\d,]+) units(?=\)$)")


class Narrowed(Struct, frozen=True):
    """The deck to play, what to call it beside its list's name, and how many entries did not turn round."""

    deck: StoredDeck
    part: str | None = None
    passed_over: int = 0


def narrow(deck: StoredDeck, units: str | None, *, reverse: bool) -> Narrowed:
    """Make the deck that `units` and `reverse` ask for. Call it in a thread."""
    chosen = deck.units().choose(units) if units else []
    part = " · ".join(filter(None, (title_of(chosen), _REVERSED * reverse))) or None
    if reverse:
        turned, passed_over = _turned_round(deck, chosen)
        return Narrowed(turned, part, passed_over)
    if chosen:
        return Narrowed(deck.part([deck.entries[position] for position in positions_in(chosen)]), part)
    return Narrowed(deck)


def titled(name: str, part: str | None) -> str:
    return f"{name} · {worded_part(part)}" if part else name


def worded_part(part: str) -> str:
    """Put a part into the language being spoken. It is stored in English, as reports show it."""
    is_reversed = part.rpartition(" · ")[2] == _REVERSED
    units = part.rpartition(" · ")[0] if is_reversed else part
    # Translators: A chapter of a word list.
    units = _NUMBERED_UNIT.sub(lambda found: say("Unit {number}", number=found[1]), units)
    units = _MANY_UNITS.sub(
        lambda found: say_count("{n} unit", "{n} units", int(found[1].replace(",", ""))), units
    )
    # Translators: After a list's name, when it is played from its meanings to its words.
    return " · ".join(filter(None, (units, say("reversed") if is_reversed else "")))


def passed_over_note(passed_over: int) -> str:
    """Say how many words could not be reversed, or nothing if all could."""
    if not passed_over:
        return ""
    return say_count(
        "I passed over {n} word with no meaning short enough to play in reverse.",
        "I passed over {n} words with no meaning short enough to play in reverse.",
        passed_over,
    )


def _turned_round(deck: StoredDeck, chosen: list[Unit]) -> tuple[StoredDeck, int]:
    """Reverse the chosen units, and count their entries that cannot be.

    The whole list is turned, since the rest of it decides what is short and gives the other words.
    """
    entries = list(deck.entries)
    for position in positions_in(chosen):
        entries[position] = replace(entries[position], units=(*entries[position].units, _CHOSEN))

    def is_wanted(entry: Entry) -> bool:
        return not chosen or _CHOSEN in entry.units

    language = guess_language([played_meaning(entry) for entry in entries if entry.meaning])
    turned, passed_over = reverse(entries, language)
    wanted = [replace(each, units=tuple(filter(None, each.units))) for each in turned if is_wanted(each)]
    if not wanted:
        has_meanings = any(entry.meaning for entry in entries if is_wanted(entry))
        raise UserError(
            # Translators: {cause} is a whole sentence. "reverse" is an option's name, and stays English.
            Phrase(
                "{cause} Reverse needs short meanings, such as: perro, dog. Play it without reverse.",
                cause=_why_not_reversible(len(chosen), has_meanings),
            )
        )
    # A turned word is put together from a meaning's senses, so it is never played as written.
    whole = StoredDeck(turned, DeckOptions(language, deck.strict, is_reversed=True))
    return whole.part(wanted) if chosen else whole, sum(map(is_wanted, passed_over))


def _why_not_reversible(units: int, has_meanings: bool) -> Phrase:
    if has_meanings and units:
        return counted(
            "Every meaning in that unit is a whole definition, too long to be the word.",
            "Every meaning in those units is a whole definition, too long to be the word.",
            units,
        )
    if has_meanings:
        return Phrase("Every meaning in that list is a whole definition, too long to be the word.")
    if units:
        return counted("There are no meanings in that unit.", "There are no meanings in those units.", units)
    return Phrase("There are no meanings in that list.")
