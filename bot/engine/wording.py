"""What players are told, in words that Discord and the terminal share."""

from collections.abc import Callable

from msgspec import Struct

from bot.engine.attempts import hint_sentence
from bot.engine.clues import letter_hint, mask_answer
from bot.engine.game import NOT_COUNTED
from bot.engine.modes import all_modes
from bot.engine.moves import Outcome, Step
from bot.engine.phrases import count
from bot.engine.state import Ending, Finish, Game, Play, Round, Rules

_ENDINGS = {
    Ending.OUT_OF_GUESSES: "Out of guesses.",
    Ending.TIME: "Time's up!",
    Ending.SKIPPED: "Skipped.",
}


class Wording(Struct, frozen=True):
    """Words a game's replies. `text` and `code` escape a list's own words for where they are shown."""

    text: Callable[[str], str] = str
    code: Callable[[str], str] = str

    def feedback(self, step: Step, player_id: int) -> str:
        """The reply to one player's attempt."""
        rules, round_ = step.game.rules, step.round
        mode = all_modes()[rules.mode]
        play = round_.play_of(player_id)
        match step.outcome:
            case Outcome.RIGHT:
                return mode.praise(play)
            case Outcome.OTHER_WORD:
                return "That's a good word, but not this one. It cost you nothing."
            case Outcome.WRONG:
                limit = mode.guess_limit(rules, round_)
                if limit is None:
                    return mode.wrong
                if play.wrong >= limit:
                    return "Wrong, and that was your last guess. You are out for this word."
                left = count(limit - play.wrong, "guess", "guesses")
                return "\n".join([mode.wrong, *self._letters(rules, round_, play), f"{left} left"])
            case Outcome.MEANING | Outcome.MEANING_ALREADY_POSTED:
                return self._meaning(round_)
            case Outcome.HINT:
                return "\n".join(self._hints(rules, round_, play))
            case Outcome.NOT_COUNTED:
                return NOT_COUNTED
        return ""

    def clues(self, rules: Rules, round_: Round, player_id: int) -> list[str]:
        """All the help that a player has had with this word."""
        play = round_.play_of(player_id)
        return [self._meaning(round_)] * play.asked + self._hints(rules, round_, play)

    def _meaning(self, round_: Round) -> str:
        entry = round_.entry
        if not entry.meaning:
            return "This word has no meaning on the list. Try a hint instead."
        return f"The word means: {self.text(mask_answer(entry.meaning, entry.word))}"

    def _hints(self, rules: Rules, round_: Round, play: Play) -> list[str]:
        sentence = hint_sentence(round_) if play.hints else None
        return ([f"Hint: {self.text(sentence)}"] if sentence else []) + self._letters(rules, round_, play)

    def _letters(self, rules: Rules, round_: Round, play: Play) -> list[str]:
        earned = 0 if all_modes()[rules.mode].guess_limit(rules, round_) is None else play.wrong
        bought = play.hints and play.hints - (hint_sentence(round_) is not None)
        shown = earned + bought
        return [f"Hint: {self.code(letter_hint(round_.word, shown))}"] if shown else []


def why_it_ended(round_: Round) -> str:
    return _ENDINGS.get(round_.ending, "") if round_.ending else ""


def farewell(game: Game) -> str:
    match game.finish:
        case Finish.EXHAUSTED:
            return "All words have been used"
        case Finish.IDLE:
            return "Nobody has played for a while, so the game has ended"
        case Finish.COMPLETED:
            return "That was the last word"
        case Finish.STOPPED:
            return "The game was stopped"
    return all_modes()[game.rules.mode].bye
