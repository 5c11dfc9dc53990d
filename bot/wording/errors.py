"""The sentence for each of the engine's reasons to refuse."""

from collections.abc import Mapping
from typing import Any

from bot.engine.modes import all_modes
from bot.engine.reasons import EngineError, Reason
from bot.errors import UserError
from bot.language import say, say_count
from bot.translatable import translatable

_SENTENCES = {
    # Translators: "recall" and "quiz" are the names of games, and stay English.
    Reason.NOTHING_TO_SCRAMBLE: translatable(
        "No word on this list can be scrambled: each is a single character, or would only spell another. "
        "If they have meanings, play recall or quiz. If not, add longer words or a column of readings."
    ),
    Reason.NO_MEANINGS: translatable(
        "The {mode} game needs meanings, and these words have none. "
        "Add them, such as: perro, dog. Or pick another list or mode."
    ),
    Reason.TOO_FEW_MEANINGS: translatable(
        "The {mode} game needs words with different meanings, and these have too few. "
        "Add more words, or pick another list or mode."
    ),
    Reason.GAME_OVER: translatable("This game is over. Start another with /scramble start."),
    Reason.TOO_LATE: translatable(
        "That word is over, so this did not count. Look for the newest message, or use /scramble status."
    ),
    Reason.PAUSED: translatable("The game is paused. Try again when it resumes."),
    Reason.SOLVED_ALREADY: translatable("You have solved this one already."),
    Reason.OUT_OF_GUESSES: translatable("You are out of guesses for this word. Wait for the next one."),
    Reason.TYPED_IN_PUBLIC: translatable(
        "Typed answers don't count in this game, as they would give the word away. Use the buttons."
    ),
    Reason.TOO_FAST: translatable(
        "Slow down: {guesses} guesses in {seconds} seconds is the limit. Try again shortly."
    ),
    Reason.NOT_A_CHOICE: translatable("Pick one of the meanings by its number, from 1 to {choices}."),
    Reason.NO_SWAPS: translatable("This game has no board to swap on. Answer with /scramble guess."),
    # Translators: An index is the number of a letter's position.
    Reason.NOT_TWO_INDEXES: translatable("A swap takes two indexes, such as 0 1. To solve, type the word."),
    Reason.SAME_INDEX: translatable("That is the same index twice ({index}). Pick two different ones."),
    Reason.NOT_AN_INDEX: translatable('"{given}" is not a number. Give two indexes, such as 0 1.'),
    Reason.INDEX_OUT_OF_RANGE: translatable("Index {given} is out of range. Use 0 to {last}."),
    Reason.NO_HINTS: translatable("This word has no hints. Just give your best answer."),
    Reason.MOVES_BY_SWAPS: translatable("In this game the letters move only by swaps."),
    Reason.NOTHING_TO_SHUFFLE: translatable("This word shows no letters to shuffle."),
    # Translators: Use your language's own words for yes and no.
    Reason.NOT_YES_OR_NO: translatable("Please answer yes or no."),
    Reason.ANSWERED_ALREADY: translatable("That has been answered already. The newest word is further down."),
    Reason.HOST_ENDS: translatable(
        "Only the host (who started the game) or a teacher can end the game. Ask one of them."
    ),
    Reason.HOST_SKIPS: translatable(
        "Only the host (who started the game) or a teacher can skip a word. Ask one of them."
    ),
    Reason.HOST_MOVES_ON: translatable(
        "Only the host (who started the game) or a teacher can move on. Ask one of them."
    ),
    Reason.HOST_STOPS: translatable(
        "Only the host (who started the game) or a teacher can stop the game. Ask one of them."
    ),
    Reason.HOST_PAUSES: translatable(
        "Only the host (who started the game) or a teacher can pause. Ask one of them."
    ),
    Reason.HOST_RESUMES: translatable(
        "Only the host (who started the game) or a teacher can resume. Ask one of them."
    ),
    Reason.HOST_ADDS_TIME: translatable(
        "Only the host (who started the game) or a teacher can add time. Ask one of them."
    ),
    Reason.OLD_BUTTON: translatable("That word is over already. Use the buttons on the newest message."),
    Reason.JUST_ENDED: translatable("Word {number} had just ended, so I did nothing. To move on, try again."),
    Reason.NOTHING_TO_SKIP: translatable(
        "That word is over, so there is nothing to skip. /scramble next brings the next one."
    ),
    Reason.PAUSED_ALREADY: translatable("The game is paused already. /scramble resume goes on."),
    Reason.NOT_PAUSED: translatable("The game is not paused. /scramble status shows the word."),
    Reason.NO_TIMER: translatable("No timer is running, so there is no time to add."),
    Reason.TEACHER_ACCEPTS: translatable("Only a teacher can accept an answer. Ask yours."),
    Reason.NOBODY_GAVE_IT: "Nobody gave that answer for this word or the one before. Pick one from the list.",
    Reason.NO_TIME_LIMIT: translatable(
        "A word of an endless game has no time limit, so there is no time to add."
    ),
}
_ABOUT_UNITS = {
    # Translators: "units" is an option's name, and stays English.
    Reason.UNITS_TOO_LONG: translatable("That is too long for units."),
    # Translators: A unit is a chapter of a word list.
    Reason.NO_UNIT_NAMED: translatable("That names no unit."),
    Reason.UNIT_UNCLEAR: translatable('More than one unit has "{given}" in its name.'),
    Reason.NO_SUCH_UNIT: translatable('This list has no unit "{given}".'),
}


def explain(error: UserError) -> str:
    """What any error says to its reader, as plain text."""
    if not (isinstance(error, EngineError) and isinstance(reason := error.reason, Reason)):
        return str(error)
    facts: Mapping[str, Any] = error.facts
    if reason in _ABOUT_UNITS:
        return " ".join(
            [say(_ABOUT_UNITS[reason], **facts), _units_there_are(facts["names"], facts["total"])]
        )
    if reason in (Reason.NO_GUESSES, Reason.NO_LETTERS):
        mode = all_modes()[facts["mode"]]
        return say(mode.no_guesses if reason is Reason.NO_GUESSES else mode.no_letters)
    return say(_SENTENCES[reason], **facts)


def _units_there_are(names: list[str], total: int) -> str:
    if not names:
        return say_count(
            "It has no units of its own, so its words come in twenties, as only unit {n}.",
            "It has no units of its own, so its words come in twenties, as units 1 to {n}.",
            total,
        )
    shown = " · ".join(names)
    if more := total - len(names):
        units = say_count(
            "Its units are: {units} and {n} more.", "Its units are: {units} and {n} more.", more, units=shown
        )
    else:
        units = say("Its units are: {units}.", units=shown)
    return "\n".join([units, say("Give a name or a number, a range with a dash, or several with commas.")])
