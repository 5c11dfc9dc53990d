"""The text that tells how a word, a game or a match went."""

from collections.abc import Sequence

from bot.engine.modes import all_modes
from bot.engine.phrases import count
from bot.engine.state import Game, Round, Standing
from bot.engine.wording import why_it_ended
from bot.services.session import Recap
from bot.ui.text import bold, plain, some_of

PARTLY_ERASED = (
    "⚠️ `/settings retention` erases old attempts, so work may be missing here, "
    "and students who took part may show as absent."
)
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_SCORES_SHOWN = 10


def medal(place: int) -> str:
    return _MEDALS.get(place, f"`{place}`")


def word_result(game: Game, round_: Round) -> list[str]:
    lines = [_who_solved(game, round_) or why_it_ended(round_)]
    if round_.revealed:
        entry = round_.entry
        lines.append(
            f"The word was {bold(entry.word)}" + (f": {plain(entry.meaning)}" if entry.meaning else "")
        )
        if entry.sentence:
            lines.append(f"> {plain(entry.sentence)}")
    elif game.rules.sealed and round_.number == 1:
        lines.append("The answers stay secret until the match closes.")
    return [line for line in lines if line]


def recap(last: Recap) -> str:
    tally = f"✅ **{last.solved} of {last.tried}** got it" if last.solved else "Nobody got it."
    meaning = f": {plain(last.meaning)}" if last.meaning else ""
    return f"The last word was {bold(last.word)}{meaning}\n{tally}"


def _who_solved(game: Game, round_: Round) -> str:
    par = "" if round_.par is None else f"par {round_.par}"
    has_board = all_modes()[game.rules.mode].has_board
    if game.rules.everyone and not game.rules.solo:
        players = len(game.scores) if game.rules.roster else len(round_.plays)
        if not round_.solvers:
            return f"{why_it_ended(round_)} Nobody got it.".strip()
        tally = f"✅ **{len(round_.solvers)} of {players}** got it"
        if not has_board:
            return tally
        best = min(round_.solvers, key=lambda who: round_.plays[who].steps)
        fewest = f"best: {bold(game.scores[best].name)} in {count(round_.plays[best].steps, 'step')}"
        return " · ".join(filter(None, (tally, fewest, par)))
    if not round_.solvers:
        return ""
    first, *others = round_.solvers
    play = round_.plays[first]
    steps = count(play.steps, "step") if has_board else ""
    line = " · ".join(filter(None, (f"✅ {bold(game.scores[first].name)} +{play.points}", steps, par)))
    if others:
        line += f"\nAlso scored: {some_of([plain(game.scores[who].name) for who in others])}"
    return line


def scores(game: Game) -> list[str]:
    """The top of the table. Those without points are counted but not named."""
    ranked = sorted(
        (score for score in game.scores.values() if score.points), key=lambda score: -score.points
    )
    shown = ranked[:_SCORES_SHOWN]
    lines = []
    for score in shown:
        place = 1 + sum(other.points > score.points for other in shown)
        lines.append(f"{medal(place)} {bold(score.name)} {score.points:,} · {count(score.solved, 'word')}")
    if shown and len(game.scores) > len(shown):
        lines.append(f"and {count(len(game.scores) - len(shown), 'more player')}")
    return lines


def standings(table: Sequence[Standing]) -> list[str]:
    """Only the classes ahead of another get a place, so that none is named as last."""
    lowest = max((each.place for each in table), default=1)
    lines = []
    for each in table:
        place = (
            medal(each.place)
            if each.place <= 3 and (each.place < lowest or lowest == 1) and each.score
            else "▫️"
        )
        figures = f"{each.accuracy:.0%} right · {each.took_part} of {each.roster} took part"
        lines.append(
            f"{place} {bold(each.name, 32)} {each.score:,.1f}\n{figures if each.roster else 'nobody has played'}"
        )
    return lines
