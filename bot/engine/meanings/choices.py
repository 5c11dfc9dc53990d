"""The meanings that a player picks from: how they are drawn, and which one an answer names."""

from collections import Counter
from functools import lru_cache
from random import Random

from msgspec import Struct

from bot.engine.lists.deck import Deck
from bot.engine.lists.entries import Entry, played_meaning, word_identity
from bot.engine.meanings.senses import may_mean_the_same, meaning_as_clue, senses_overlap
from bot.engine.spelling.effort import Effort
from bot.engine.spelling.matching import match_key
from bot.engine.state import Game, Round

_MOST_WRONG = 3
_WORK_OF_A_BLANK = 1000  # as `Effort` counts it
_LONGEST_RECORDED = 80  # so that it fits Discord's suggestions, where a teacher picks one to accept


class Votes(Struct, frozen=True):
    """How many players picked one choice."""

    choice: str
    players: int
    is_right: bool


def draw_choices(entry: Entry, rng: Random, deck: Deck, effort: Effort) -> tuple[tuple[str, ...], int] | None:
    """Draw the choices, and give the right one's index. None means that no other meaning is surely wrong."""
    own_answers = _answers(entry, deck)
    right = _as_choice(entry, deck)
    wrong: dict[str, Entry] = {}
    for tried, other in enumerate(deck.meanings.drawn_for(entry, rng)):
        if effort.is_used_up and (wrong or tried > _MOST_WRONG):
            break
        effort.spend_on(other)
        if may_mean_the_same(entry, other) or not own_answers.isdisjoint(_answers(other, deck)):
            continue
        # Two choices that mean the same could both be ruled out.
        if any(senses_overlap(other, each) for each in wrong.values()):
            continue
        text = _as_choice(other, deck)
        effort.spend(_WORK_OF_A_BLANK * min(text.count("____"), _MOST_WRONG))
        if text != right:
            wrong[text] = other
        if len(wrong) == _MOST_WRONG:
            break
    if not wrong:
        return None
    choices = [right, *wrong]
    rng.shuffle(choices)
    return tuple(choices), choices.index(right)


def _answers(entry: Entry, deck: Deck) -> set[str]:
    return set(map(word_identity, deck.cell(entry).answers))


def _as_choice(entry: Entry, deck: Deck) -> str:
    """An entry's meaning as a choice. Each has its own word masked, or a blank would mark the right one."""
    meaning = played_meaning(entry)
    spellings = (*deck.cell(entry).answers, *filter(None, [entry.reading]))
    return " ".join((meaning_as_clue(meaning, spellings) or meaning).split())


def choice_in(round_: Round, text: str) -> int | None:
    """The index of the choice that is named, by its number or in full."""
    key = match_key(text)
    if len(key) == 1 and key.isdecimal() and 1 <= int(key) <= len(round_.choices):
        return int(key) - 1
    keys = _keys(round_.choices)
    return keys.index(key or text) if keys.count(key or text) == 1 else None


@lru_cache(maxsize=4096)
def _keys(choices: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(match_key(choice) or choice for choice in choices)


def votes_on(game: Game, round_: Round, deck: Deck) -> tuple[Votes, ...]:
    """Count how many picked each choice: of the students, unless only teachers play."""
    chosen = Counter(round_.play_of(who).chose for who in game.students or game.scores)
    return tuple(
        Votes(choice, chosen[index], is_right_choice(round_, index, deck))
        for index, choice in enumerate(round_.choices)
    )


def is_right_choice(round_: Round, index: int, deck: Deck) -> bool:
    """Whether a choice is the word's meaning, or one that a teacher has accepted."""
    return index == round_.right_choice or deck.key(as_recorded(round_, str(index + 1))) in round_.accepted


def as_recorded(round_: Round, text: str) -> str:
    """A guess as a teacher reads it: a choice is given by its meaning, not its number."""
    index = choice_in(round_, text) if round_.choices else None
    return text if index is None else round_.choices[index][:_LONGEST_RECORDED].rstrip()
