"""With no mode named, a word is asked in the hardest way that its student is ready for."""

from collections.abc import Collection

from msgspec.structs import replace

from bot.engine.dealing import can_deal
from bot.engine.lists.entries import word_identity
from bot.engine.modes import mode_suiting
from bot.engine.state import Rules
from bot.services.private_games import private_rules
from bot.services.words.decks import StoredDeck
from bot.services.words.selection import guessing_mode


def modes_to_try(deck: StoredDeck, *, is_well_known: bool = False) -> list[str]:
    """List modes in order of preference. A word is played in the first that can deal it."""
    hardest = mode_suiting("well known")
    usual = [guessing_mode(deck), mode_suiting("unscramblable"), hardest]
    return [hardest, *usual] if is_well_known else usual


def rules_by_knowledge(deck: StoredDeck, well_known: Collection[str]) -> Rules:
    """Make rules that give each word its own mode. `well_known` holds identities. Call it in a thread."""
    rules = private_rules(guessing_mode(deck), deck)
    word_modes = {}
    for entry in deck.entries:
        modes = modes_to_try(deck, is_well_known=word_identity(entry.word) in well_known)
        mode = next((each for each in modes if can_deal(each, entry, deck)), rules.mode)
        if mode != rules.mode:
            word_modes[entry.word] = mode
    return replace(rules, word_modes=word_modes)
