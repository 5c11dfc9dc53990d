"""Which word comes next. The caller says what is secret, and the engine never deals or reveals that."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from bot.engine.lists.deck import Deck
from bot.engine.lists.entries import LONGEST_PLAYED_TEXT, Entry
from bot.engine.meanings.choices import draw_choices
from bot.engine.mode import Mode
from bot.engine.modes import all_modes
from bot.engine.spelling.effort import Effort
from bot.engine.spelling.letters import tiles_of
from bot.engine.spelling.par import par
from bot.engine.spelling.scrambling import work_to_give_up
from bot.engine.state import Game, Round, Rules

_MOST_PASSED_OVER = 500  # that a game remembers


class Secrecy(IntEnum):
    """What one game may do with a word just now. Only a word that is `NONE` is revealed."""

    NONE = 0
    UNREVEALED = 1  # dealt in its turn
    LAST_RESORT = 2  # dealt only when no other word is left
    SHARED = 3  # the same, but as it stays open in another game, never by a mode that shows the word
    TELLING = 4  # its meaning is another game's open answer: never dealt, but not withdrawn if it is open
    SECRET = 5  # never dealt, and withdrawn if it is open


SecrecyOf = Callable[[Entry], Secrecy]


def nothing_secret(_: Entry) -> Secrecy:
    return Secrecy.NONE


class Deal(NamedTuple):
    """A new round, if there is one, and what is left of the deck."""

    round: Round | None
    drawn: int
    passed_over: tuple[int, ...]
    position: int | None = None  # as in `Game`


def deal(
    rules: Rules,
    deck: Deck,
    seed: int,
    drawn: int,
    number: int,
    passed_over: tuple[int, ...] = (),
    secrecy_of: SecrecyOf = nothing_secret,
) -> Deal:
    """The words that have not been drawn come first, then those that were passed over.

    It gives up after a set effort, as if no word were left.
    """
    waiting = list(passed_over)
    mode = all_modes()[rules.mode]
    deck = mode.words(deck)
    if mode.has_choices and len(deck.meanings) < 2:
        return Deal(None, drawn, passed_over)

    def entry_at(position: int) -> Entry:
        return _as_played(deck.entries[position] if rules.in_order else deck.shuffled(seed, position))

    def candidates() -> Iterator[int]:
        nonlocal drawn
        known: dict[int, Secrecy] = {}
        looking = Effort()

        def look_at(position: int) -> Secrecy:
            looking.spend_on(entry := entry_at(position))
            known[position] = secrecy_of(entry)
            return known[position]

        while drawn < len(deck.entries) and not looking.is_used_up:
            drawn += 1
            if look_at(drawn - 1) < Secrecy.LAST_RESORT:
                yield drawn - 1
            else:
                waiting.append(drawn - 1)
        for position in sorted(passed_over):
            if not looking.is_used_up and look_at(position) is Secrecy.NONE:
                waiting.remove(position)
                yield position
        for secrecy, position in sorted((known[each], each) for each in waiting if each in known):
            shows_word = _mode_for(rules, entry_at(position)).has_choices
            if Secrecy.NONE < secrecy < (Secrecy.SHARED if shows_word else Secrecy.TELLING):
                waiting.remove(position)
                yield position

    trying = Effort()
    for position in candidates():
        entry, word_seed = entry_at(position), f"{seed}:{position}"
        if round_ := _round_of(rules, deck, entry, Random(word_seed), number, secrecy_of, trying):
            left = tuple(waiting[:_MOST_PASSED_OVER])
            return Deal(round_, drawn, left, None if position == drawn - 1 else position)
        if _mode_for(rules, entry).has_choices and _has_choices(entry, Random(word_seed), deck, trying):
            waiting.append(position)  # All of its wrong choices are secret.
        if trying.is_used_up:
            break
    return Deal(None, drawn, tuple(waiting[:_MOST_PASSED_OVER]))


def deal_next(game: Game, deck: Deck, secrecy_of: SecrecyOf = nothing_secret) -> Deal:
    number = game.round.number + 1
    return deal(game.rules, deck, game.seed, game.drawn, number, game.passed_over, secrecy_of)


def can_deal(mode: str, entry: Entry, deck: Deck) -> bool:
    """Whether the mode could play the entry, were nothing secret."""
    return _round_of(Rules(mode), deck, _as_played(entry), Random(0), 1, nothing_secret, Effort()) is not None


def _mode_for(rules: Rules, entry: Entry) -> Mode:
    return all_modes()[(rules.word_modes or {}).get(entry.word, rules.mode)]


def _round_of(
    rules: Rules, deck: Deck, entry: Entry, rng: Random, number: int, secrecy_of: SecrecyOf, effort: Effort
) -> Round | None:
    """None if its mode cannot play the entry."""
    mode, cell = _mode_for(rules, entry), deck.cell(entry)
    if mode.needs_meanings and not entry.meaning:
        return None
    word = cell.answers[0]
    tiles = mode.deal(replace(entry, word=word), rng, deck)
    if tiles is None:
        effort.spend(work_to_give_up(word) if deck.may_scramble(word) else 0)
        return None
    fewest = None
    if mode.has_board:
        fewest = par([deck.key(tile) for tile in tiles], [deck.key(tile) for tile in tiles_of(word)])
    answers = () if cell.answers == (entry.word,) else cell.answers
    round_ = Round(number, entry, tiles, fewest, answers=answers, article=cell.article, note=cell.note)
    round_ = replace(round_, mode="" if mode.name == rules.mode else mode.name)
    return _with_choices(round_, rng, deck, secrecy_of, effort) if mode.has_choices else round_


def _as_played(entry: Entry) -> Entry:
    """A round is stored with every move, so its text must be bounded."""
    if max(len(entry.meaning or ""), len(entry.sentence or "")) <= LONGEST_PLAYED_TEXT:
        return entry
    meaning, sentence = (text and text[:LONGEST_PLAYED_TEXT] for text in (entry.meaning, entry.sentence))
    return replace(entry, meaning=meaning, sentence=sentence)


def _with_choices(
    round_: Round, rng: Random, deck: Deck, secrecy_of: SecrecyOf, effort: Effort
) -> Round | None:
    """Words that are dealt although secret give choices only if no others can: their game cannot wait."""
    entry = round_.entry
    drawn = draw_choices(entry, rng, deck, lambda other: secrecy_of(other) is Secrecy.NONE, effort)
    drawn = drawn or draw_choices(
        entry, rng, deck, lambda other: secrecy_of(other) <= Secrecy.UNREVEALED, effort
    )
    return drawn and replace(round_, choices=drawn[0], right_choice=drawn[1])


def _has_choices(entry: Entry, rng: Random, deck: Deck, effort: Effort) -> bool:
    return bool(entry.meaning and draw_choices(entry, rng, deck, lambda _: True, effort))
