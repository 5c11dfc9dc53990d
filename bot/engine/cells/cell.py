"""Reading a cell into its answers, its article and its note."""

import re
from collections.abc import Iterable

from msgspec import Struct
from rapidfuzz.distance import OSA

from bot.engine.cells.alternatives import (
    has_or,
    is_equation,
    is_sentence,
    one_word_choices,
    split_alternatives,
)
from bot.engine.cells.articles import (
    articles_of,
    each_article,
    feminine_articles,
    possible_articles,
    split_article,
)
from bot.engine.cells.endings import phrase_forms
from bot.engine.cells.notes import NOTE_WORDS, READING_AFTER, is_reading, take_notes, without_shorthand
from bot.engine.cells.spellings import other_english, without_stress
from bot.engine.spelling.folding import fold, plain_form
from bot.engine.spelling.letters import can_scramble

_LONGEST_READ = 200  # A longer cell is prose. Playing it as written also bounds the work.
_SHORTEST_RESPELLING = 4  # `grey (gray)` is one word spelled twice, and `cat (pet)` is not.
_BETWEEN_READINGS = re.compile(r" ?[,;/、] ?")
_SPACES = re.compile(r"[^\S\n]+")
_WORDS = re.compile(r"\w+(?:[ '’-]\w+)*")
_EDGES = " ~〜,;/"  # A tilde stands for the word that a Japanese prefix or suffix joins.


class Cell(Struct, frozen=True, gc=False):
    """A word of a list, as it is played."""

    text: str
    answers: tuple[str, ...]  # Without articles or notes. The first is the one scrambled.
    article: str = ""
    note: str = ""
    # Every right spelling besides the text, with and without articles. Unlike answers, they keep stress marks.
    forms: tuple[str, ...] = ()


def as_written(text: str, *, strict: bool = False) -> Cell:
    """Make a cell whose whole text is the one answer. Stress marks stay on its tiles only if the list is strict."""
    return Cell(text, (text if strict else without_stress(text),))


def read_cell(text: str, language: str, *, strict: bool = False) -> Cell:
    """Read any text into its answers, article and note. Stress marks stay on the answers only if `strict`."""
    if text.isalpha():
        return Cell(text, (text,))
    if len(text) > _LONGEST_READ or is_equation(text):
        return as_written(text, strict=strict)
    in_full = without_shorthand(plain_form(text), language)
    if in_full == text and _is_only_words(text, language):
        article, word = split_article(text, language)
        return Cell(text, (word,), article, "", (word,) if article else ())

    tidy = _SPACES.sub(" ", plain_form(text)).strip()
    _, word = split_article(tidy, language)
    bare, notes = _take_notes_by_line(without_shorthand(tidy, language), language)
    first_article, answers, forms = _read_alternatives(bare, language)
    if not answers or answers == [tidy]:
        return as_written(text, strict=strict)
    forms += [bare, word]
    if len(answers) > 1:
        forms += one_word_choices(split_article(bare, language)[1], language)
    forms += [note for note in notes if _is_respelling(note, answers[0])]
    parts = [] if text.isascii() else [part for note in notes for part in _BETWEEN_READINGS.split(note)]
    if readings := [part for part in parts if is_reading(part, answers[0], language)]:
        forms += readings
        notes = [part for part in parts if part not in readings]
        # Unless the list is Japanese, what looks like romaji may be a translation: `茶 (tea)`.
        if not can_scramble(answers[0]) and (language == "ja" or not readings[0].encode().isalpha()):
            answers = [*readings, *answers]
    if not strict:
        answers = [without_stress(answer) for answer in answers]
    secret = {each for answer in answers if notes for each in (answer, other_english(answer, language))}
    notes = [note for note in notes if not _gives_away(note, secret)]
    note = "" if len(notes) > 1 and _gives_away("".join(notes), secret) else "; ".join(notes)
    return Cell(text, _distinct(answers), first_article, note, _distinct(forms))


def _is_only_words(text: str, language: str) -> bool:
    """Whether a cell needs no more than its article taken off, as most cells of several words do."""
    return (
        _WORDS.fullmatch(text) is not None
        and NOTE_WORDS.isdisjoint(text.split())
        and not has_or(text, language)
        and (text.isascii() or not READING_AFTER.search(text))
    )


def _take_notes_by_line(text: str, language: str) -> tuple[str, list[str]]:
    lines = [take_notes(line.strip(), language) for line in text.split("\n")]
    return "\n".join(line for line, _ in lines), [note for _, notes in lines for note in notes]


def _read_alternatives(text: str, language: str) -> tuple[str, list[str], list[str]]:
    """The first answer's article, the answers, and the answers with and without their articles."""
    first_article = ""
    answers: list[str] = []
    forms: list[str] = []
    for alternative in split_alternatives(text, language):
        article, word = (
            ("", alternative) if is_sentence(alternative) else split_article(alternative, language)
        )
        spellings = [form.strip(_EDGES) for form in phrase_forms(word) if fold(form)]
        if not spellings:
            continue
        if not answers:
            first_article = article
        if article:
            own = each_article(article, language)
        elif first_article and word.lower() not in articles_of(language).words:
            own = possible_articles(each_article(first_article, language), language)
        else:
            own = []
        for index, spelling in enumerate(spellings):
            answers.append(spelling)
            fitting = _fitting(own, index, spellings, language) if article else own
            forms += [spelling, *(f"{each} {spelling}" for each in fitting)]
    return first_article, answers, forms


def _fitting(articles: list[str], index: int, spellings: list[str], language: str) -> list[str]:
    """Which of the written articles go with one of a word's forms."""
    # The ending of `der/die Angestellte(r)` depends on the kind of article, not on its gender.
    if spellings[-1] == spellings[0] + "r":
        return articles
    if len(articles) == len(spellings):
        return [articles[index]]
    if index == 0:
        return articles
    is_plural = spellings[index].endswith(("s", "x", "i", "innen"))
    return possible_articles(articles, language) if is_plural else feminine_articles(articles, language)


def _is_respelling(note: str, answer: str) -> bool:
    key = fold(answer)
    return len(key) >= _SHORTEST_RESPELLING and note[:1] == answer[:1] and OSA.distance(fold(note), key) <= 1


def _gives_away(note: str, answers: Iterable[str]) -> bool:
    key = fold(without_stress(note))
    return any(fold(without_stress(answer)) in key or _is_respelling(note, answer) for answer in answers)


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
