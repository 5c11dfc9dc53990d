"""A list played from its other side: a short meaning becomes the word."""

import re
from collections.abc import Sequence

import regex

from bot.engine.cells import read_cell
from bot.engine.lists.entries import Entry, played_meaning, word_identity
from bot.engine.spelling.letters import MAX_LETTERS, tiles_of

# A semicolon or line break outside brackets.
_BETWEEN_SENSES = re.compile(r"[;；؛\n](?![^()]{0,80}\))")
_LONGEST_SENSE = 120
_LEADING_WORDS = re.compile(r"(?:to be|to|an?|the) ", re.I)
# Words that describe a thing, where a translation would name it.
_DEFINING = re.compile(
    r"\b(?:very|great|extremely|highly|overly|excessively|not|being|having|lacking|showing|causing|relating"
    r"|related|able|full of|kind of|type of|act of|state of|something|someone|somebody|who|which|that|where"
    r"|when|used|and|or|muy|que|très|qui|sehr|molto|che|muito)\b",
    re.I,
)
_PHRASAL_VERB = re.compile(r"\S+(?: (?:up|down|in|out|on|off|away|back|over|for|after|at|to|with|of)){1,2}")
# Scripts without spaces, and the most tiles that one word of each is likely to have.
_LONGEST_UNSPACED_WORD = (
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"), 12),
    (regex.compile(r"^[\p{Katakana}ー・]+$"), 12),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}]"), 7),
    (regex.compile(r"\p{Han}"), 5),
)
# A list of translations has one word for most meanings; a list of definitions seldom has.
_LEAST_FRACTION_OF_SINGLE_WORDS = 0.6
_FEWEST_TO_TELL = 10
_SAMPLE_SIZE = 200
# The most words in a short meaning, in a list of definitions, one too small to tell, and one of translations.
_WORDS_AMONG_DEFINITIONS, _WORDS_WHEN_UNSURE, _WORDS_AMONG_TRANSLATIONS = 1, 2, 3


def reverse(entries: Sequence[Entry], language: str = "und") -> tuple[list[Entry], list[Entry]]:
    """The entries turned round, and those that were passed over. The language is that of the meanings.

    Words with the same meaning become one entry, which is in the units of each.
    """
    most_words = _most_words(entries, language)
    # Few words have synonyms. A list for every word would make each pass of the garbage collector long.
    firsts: dict[str, Entry] = {}
    words: dict[str, str] = {}
    synonyms: dict[str, list[Entry]] = {}
    passed_over = []
    for entry in entries:
        senses = senses_of(entry)
        short = [sense for sense in senses if _is_short(sense, entry.word, most_words, language)]
        # After a definition, a short sense is more often a remark than a synonym.
        if not short or short[0] != senses[0]:
            passed_over.append(entry)
            continue
        word = "; ".join(short)
        if (key := word_identity(word)) in words:
            synonyms.setdefault(key, []).append(entry)
        else:
            words[key], firsts[key] = word, entry
    turned = [_turned(words[key], [firsts[key], *synonyms.get(key, ())]) for key in words]
    return turned, passed_over


def _turned(word: str, synonyms: Sequence[Entry]) -> Entry:
    """Make the entry for a meaning. A scramble, sentence, reading or added answer stays on the other side."""
    meanings = dict.fromkeys(entry.word for entry in synonyms)
    units = dict.fromkeys(unit for entry in synonyms for unit in entry.units)
    return Entry(word, "; ".join(meanings), units=tuple(units))


def senses_of(entry: Entry) -> list[str]:
    """Split an entry's meaning at the semicolons and line breaks outside brackets."""
    return [sense for sense in map(str.strip, _BETWEEN_SENSES.split(played_meaning(entry))) if sense]


def _most_words(entries: Sequence[Entry], language: str) -> int:
    """How many words a short meaning may have. `ice cream` and `sudden fear` look alike, so the list decides."""
    with_meanings = [entry for entry in entries if entry.meaning]
    sample = with_meanings[:: max(1, len(with_meanings) // _SAMPLE_SIZE)]
    # Phrases are translated by phrases, and say nothing either way.
    sample = [entry for entry in sample if _count_words(entry.word, "und") == 1]
    if len(sample) < _FEWEST_TO_TELL:
        return _WORDS_WHEN_UNSURE
    single = sum(_count_words(sense, language) == 1 for entry in sample for sense in senses_of(entry)[:1])
    is_translated = single >= _LEAST_FRACTION_OF_SINGLE_WORDS * len(sample)
    return _WORDS_AMONG_TRANSLATIONS if is_translated else _WORDS_AMONG_DEFINITIONS


def _is_short(sense: str, word: str, most_words: int, language: str) -> bool:
    if len(sense) > _LONGEST_SENSE:
        return False
    terms = _terms(sense, language)
    # Among translations `family, members of a family` offers a word. Elsewhere `cold, flat land` does not.
    if most_words == _WORDS_AMONG_TRANSLATIONS:
        terms = terms[:1]
    return all(_is_a_term(term, word, most_words) for term in terms)


def _is_a_term(term: str, word: str, most_words: int) -> bool:
    tiles = len(tiles_of(term))
    if not 0 < tiles <= MAX_LETTERS:
        return False
    if not term.isascii():
        for script, most_tiles in _LONGEST_UNSPACED_WORD:
            if script.search(term):
                return tiles <= most_tiles
    words = len(term.split())
    if words == 1 or _PHRASAL_VERB.fullmatch(term):
        return True
    if words <= most_words and not _DEFINING.search(term):
        return True
    # A phrase's translation is about as long as the phrase: `muy bien`, `¿Cómo estás?`.
    is_phrase = most_words > _WORDS_AMONG_DEFINITIONS and _count_words(word, "und") > 1
    return is_phrase and words <= len(word.split()) + 1


def _terms(text: str, language: str) -> list[str]:
    answers = read_cell(text, language).answers
    return [
        answer[found.end() :] if (found := _LEADING_WORDS.match(answer)) else answer for answer in answers
    ]


def _count_words(text: str, language: str) -> int:
    return max(len(term.split()) for term in _terms(text, language))
