"""What `units` and `reverse` make of a list. Every command that has those options comes here."""

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.deck import DeckOptions
from bot.engine.entries import Entry
from bot.engine.pauses import with_pauses
from bot.engine.phrases import count
from bot.engine.reversal import reverse
from bot.engine.units import Unit, positions_in, title_of
from bot.errors import UserError
from bot.lexicon import guess_language
from bot.services.decks import StoredDeck

# Marks the entries asked for while a list is turned round, which merges some. No real unit is nameless.
_CHOSEN = ""


class Narrowed(Struct, frozen=True):
    """The deck to play, what to call it beside its list's name, and how many entries did not turn round."""

    deck: StoredDeck
    part: str | None = None
    passed_over: int = 0


def narrow(deck: StoredDeck, units: str | None, *, reverse: bool) -> Narrowed:
    """Blocks."""
    chosen = deck.units().choose(units) if units else []
    part = " · ".join(filter(None, (title_of(chosen), "reversed" * reverse))) or None
    if reverse:
        turned, passed_over = _turned_round(deck, chosen)
        return Narrowed(turned, part, passed_over)
    if chosen:
        return Narrowed(deck.part([deck.entries[position] for position in positions_in(chosen)]), part)
    return Narrowed(deck)


def titled(name: str, part: str | None) -> str:
    return f"{name} · {part}" if part else name


def passed_over_note(passed_over: int) -> str:
    """Empty if there were none."""
    if not passed_over:
        return ""
    return f"I passed over {count(passed_over, 'word')} with no meaning short enough to play in reverse."


def _turned_round(deck: StoredDeck, chosen: list[Unit]) -> tuple[StoredDeck, int]:
    """The whole list is turned, since the rest of it decides what is short and gives the other words."""
    entries = list(deck.entries)
    for position in positions_in(chosen):
        entries[position] = replace(entries[position], units=(*entries[position].units, _CHOSEN))

    def is_wanted(entry: Entry) -> bool:
        return not chosen or _CHOSEN in entry.units

    language = guess_language([entry.meaning for entry in entries if entry.meaning])
    turned, passed_over = reverse(entries, language)
    wanted = [
        replace(each, units=tuple(filter(None, each.units)))
        for each in with_pauses(turned)
        if is_wanted(each)
    ]
    if not wanted:
        these = "those units" if len(chosen) > 1 else "that unit" if chosen else "that list"
        if any(entry.meaning for entry in entries if is_wanted(entry)):
            cause = f"Every meaning in {these} is a whole definition, too long to be the word."
        else:
            cause = f"There are no meanings in {these}."
        raise UserError(
            f"{cause} Reverse needs short meanings, such as: perro, dog. Play it without reverse."
        )
    # A turned word is put together from a meaning's senses, so it is never played as written.
    whole = StoredDeck(turned, DeckOptions(language, deck.strict, is_reversed=True))
    return whole.part(wanted) if chosen else whole, sum(map(is_wanted, passed_over))
