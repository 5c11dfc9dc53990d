"""Plays recall and quiz from what a card shows, as a student who knows the list would."""

import re

from tests.school import buttons_of, text_of

SPANISH = {
    "el perro": "dog",
    "el gato": "cat",
    "la vaca": "cow",
    "la oveja": "sheep",
    "el pez": "fish",
    "la rana": "frog",
}
KANJI = {"猫": "cat", "犬": "dog", "山": "mountain", "川": "river"}
MODES = ["recall", "quiz"]


def listing(words=SPANISH):
    return "word,meaning\n" + "".join(f'"{word}","{meaning}"\n' for word, meaning in words.items())


def question_in(message):
    return re.findall(r"^(?:#{1,3}|>) (.+)$", text_of(message), re.MULTILINE)[-1]


def choices_in(message):
    """Each meaning on offer, with its button's id."""
    buttons = [each for each in buttons_of(message) if each.custom_id.startswith("choose")]
    lines = re.findall(r"^\d\ufe0f\u20e3 (.+)$", text_of(message), re.MULTILINE)
    return dict(
        zip(lines or [each.label for each in buttons], (each.custom_id for each in buttons), strict=True)
    )


def word_asked(message, words=SPANISH):
    question = question_in(message)
    return question if choices_in(message) else next(word for word in words if words[word] == question)


async def answer(student, message, words=SPANISH, *, right=True):
    word = word_asked(message, words)
    if choices := choices_in(message):
        chosen = next(text for text in choices if (text == words[word]) == right)
        return await student.click(message, custom_id=choices[chosen])
    form = await student.click(message, label="Answer")
    return await student.submit_modal(form, {"word": word if right else "zzz"})


async def finish(student, board, words=SPANISH):
    """A private game, to its end. Returns the words in the order they came, and the last board."""
    seen = []
    while any(each.label == "Skip" for each in buttons_of(board)):
        seen.append(word_asked(board, words))
        board = (await answer(student, board, words)).response or board
    return seen, board
