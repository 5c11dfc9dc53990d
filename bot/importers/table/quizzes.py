"""Quiz sheets, as Blooket and Kahoot import them: the right answer is the word, and the question its meaning."""

import re
from collections.abc import Sequence

from bot.importers.model import Cause, LineWarning, Row, Table, quoted

_ROWS_SEARCHED = 20  # Kahoot's template has its instructions above the header
_QUESTION = re.compile(
    r"(?i)(?:question|frage|pregunta|pergunta|domanda|vraag)(?! ?(?:#|no\b|nr|number|type))"
)
_ANSWER = "answer|option|choice|antwort|respuesta|r[eé]ponse|resposta|risposta|antwoord"
_CHOICE = re.compile(rf"(?i)(?:{_ANSWER})[ _]?(?:[1-6]|[a-f])\b|[a-f]$")
_CORRECT = re.compile(rf"(?i)correct|richtige|bonnes? |(?:{_ANSWER})\S* (?:corre|juste)|answer$")
_POINTERS = re.compile(r"(?i)[1-6a-f](?:[ ,;.&]+[1-6a-f])*")


def read_quiz(table: Table, warnings: list[LineWarning]) -> Table | None:
    """The table as words and meanings, if it has columns for a question, its choices and the right one."""
    rows = [table.header, *table.rows] if table.header else table.rows
    for index, header in enumerate(rows[:_ROWS_SEARCHED]):
        questions, choices, correct = (
            [column for column, name in enumerate(header.cells) if pattern.match(name)]
            for pattern in (_QUESTION, _CHOICE, _CORRECT)
        )
        if questions and len(choices) > 1 and correct:
            found = []
            # A template's unused rows hold only their numbers.
            for row in filter(lambda row: row.cell(questions[0]), rows[index + 1 :]):
                question = row.cell(questions[0])
                if answers := _right_answers(row, choices, row.cell(correct[0])):
                    found.append(Row(row.line, (" / ".join(answers), question), units=row.units))
                else:
                    message = f"{quoted(question)} has no answer marked as right, so I left it out."
                    warnings.append(LineWarning(row.line, message, Cause.UNPLAYABLE))
            return Table(found, "a quiz sheet", header=Row(header.line, ("word", "meaning")))
    return None


def _right_answers(row: Row, choices: Sequence[int], correct: str) -> list[str]:
    offered = [row.cell(column) for column in choices]
    if _POINTERS.fullmatch(correct):
        places = [
            int(mark) - 1 if mark.isdigit() else ord(mark) - ord("a")
            for mark in re.findall(r"\w", correct.lower())
        ]
        return [offered[place] for place in dict.fromkeys(places) if place < len(offered) and offered[place]]
    # Blooket's typed questions mark no choice: each is right.
    if "typing" in row.cells:
        return list(filter(None, offered))
    return [choice for choice in offered if choice and choice.casefold() == correct.casefold()][:1]
