"""The text that tells how a word, a game or a contest between classes went."""

from collections.abc import Mapping, Sequence

from bot.engine.endless import LEADERS_KEPT
from bot.engine.marks import percent
from bot.engine.meanings.choices import Votes
from bot.engine.modes import mode_of
from bot.engine.phrases import count, ordinal
from bot.engine.state import Game, Play, Round, Standing
from bot.engine.wording import why_it_ended
from bot.services.session import Recap
from bot.ui.text import bold, plain, some_of

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_MOST_ON_PODIUM = 5  # equal points share a place
_MOST_LEADERS = 3
_SHORTEST_STREAK = 2
_NAME = 32
_CHOICE = 60


def medal(place: int) -> str:
    return _MEDALS.get(place, f"`{place}`")


def place_to_tell(points: int, everyone: Sequence[int]) -> int | None:
    """A player's own place, for their eyes. Past the podium it is kept back if nobody is behind them."""
    place = 1 + sum(other > points for other in everyone)
    return place if points and len(everyone) > 1 and (place in _MEDALS or points > min(everyone)) else None


def progress(game: Game, round_: Round, player_id: int) -> str:
    """For a right answer, as in "+109 · 4 in a row · 3rd"."""
    score = game.scores[player_id]
    place = place_to_tell(score.points, [each.points for each in game.scores.values()])
    if game.rules.endless and place and place > LEADERS_KEPT:
        place = None  # The game no longer holds the scores of all who are ahead.
    streak = f"{score.streak} in a row" if score.streak >= _SHORTEST_STREAK else ""
    points = f"+{round_.play_of(player_id).points}"
    return _joined(points, streak, ordinal(place) if place and game.rules.rounds != 1 else "")


def the_word(word: str, meaning: str | None, sentence: str | None = None) -> list[str]:
    line = f"The word was {bold(word)}" + (f": {plain(meaning)}" if meaning else "")
    return [line, f"*{plain(sentence)}*"] if sentence else [line]


def how_many_chose(votes: Sequence[Votes]) -> list[str]:
    if not any(each.players for each in votes):
        return []
    lines = (
        f"✅ `{each.players}` {bold(each.choice, _CHOICE)}"
        if each.is_right
        else f"❌ `{each.players}` {plain(each.choice, _CHOICE)}"
        for each in votes
    )
    return ["-# How many chose each", *lines]


def recap(last: Recap) -> str:
    tally = f"✅ **{last.solved} of {last.tried}** got it" if last.solved else "Nobody got it."
    meaning = f": {plain(last.meaning)}" if last.meaning else ""
    return "\n".join([f"The last word was {bold(last.word)}{meaning}", tally, *how_many_chose(last.votes)])


def who_solved(game: Game, round_: Round, *, before_question: bool) -> list[str]:
    """A lone player's praise is left out `before_question`, since the question opens with it."""
    rules, mode = game.rules, mode_of(game.rules, round_)
    if not round_.solvers and round_.was_solved:
        return ["✅ Solved"]
    if not round_.solvers and rules.solo and (chosen := round_.play_of(game.host).chose) is not None:
        return [f"❌ You chose: {plain(round_.choices[chosen], _CHOICE)}"]
    if not round_.solvers:
        return [_joined(why_it_ended(rules, round_), "" if rules.solo else "Nobody got it.", between=" ")]
    if rules.everyone:
        counted = set(game.students or game.scores)
        return [
            f"✅ **{len(counted & set(round_.solvers))} of {len(counted)}** got it",
            _best_swapper(game, round_),
        ]
    first, *others = round_.solvers
    play = round_.plays[first]
    if rules.solo:
        praise = "" if before_question else mode.praise(play)
        return [
            _joined("✅", praise, f"**{progress(game, round_, first)}**", between=" "),
            _steps(round_, play),
        ]
    # The praise is addressed by name, since the whole channel reads it.
    lines = [f"✅ {bold(game.scores[first].name)}: {mode.praise(play)} +{play.points}", _steps(round_, play)]
    if others:
        lines.append(f"Also scored: {some_of([plain(game.scores[who].name) for who in others])}")
    return lines


def _steps(round_: Round, play: Play) -> str:
    # A play stored without `direct` was direct if it has no swaps.
    if play.direct or (round_.par is not None and not play.swaps):
        return "Solved directly"
    return _joined(count(play.steps, "step"), f"par {round_.par}" if round_.par else "") if play.swaps else ""


def _best_swapper(game: Game, round_: Round) -> str:
    swappers = [who for who in round_.solvers if round_.plays[who].swaps and not round_.plays[who].direct]
    if not swappers:
        return ""
    best = min(swappers, key=lambda who: round_.plays[who].steps)
    return f"Best: {bold(game.scores[best].name)} in {_steps(round_, round_.plays[best])}"


def top_three(game: Game, round_: Round) -> list[str]:
    """Who led when that round ended."""
    later = {} if round_ is game.round else game.round.plays
    points = {
        who: each.points - (later[who].points if who in later else 0) for who, each in game.scores.items()
    }
    top = _top(points)[:_MOST_LEADERS]
    return [f"{medal(place)} {plain(game.scores[who].name, _NAME)} {points[who]:,}" for place, who in top]


def leaders(game: Game, round_: Round) -> list[str]:
    """The top three, and the longest streak that was still going when that round ended."""
    lines = top_three(game, round_)
    streaks = {who: score.streak_at(round_.number) for who, score in game.scores.items()}
    if (longest := max(streaks.values(), default=0)) >= _SHORTEST_STREAK:
        names = [bold(game.scores[who].name, _NAME) for who, streak in streaks.items() if streak == longest]
        lines.append(f"🔥 {some_of(names, 2)}: {longest} in a row")
    return lines


def podium(game: Game) -> list[str]:
    top = _top({who: score.points for who, score in game.scores.items()})[:_MOST_ON_PODIUM]
    lines: list[str] = []
    for place, who in top:
        score = game.scores[who]
        line = f"{medal(place)} {bold(score.name)} {score.points:,}"
        is_big = place == 1 and len(lines) < _MOST_LEADERS
        lines.append(f"## {line}" if is_big else f"{line} · {count(score.solved, 'word')}")
    if top and game.rules.endless:
        lines.append("-# `/leaderboard` has everyone")
    elif top and len(game.scores) > len(top):
        lines.append(f"-# and {count(len(game.scores) - len(top), 'more player')}")
    return lines


def _top(points: Mapping[int, int]) -> list[tuple[int, int]]:
    """The first three places and their players. Only the winners can be there with nobody behind them."""
    ranked = sorted(points, key=lambda who: -points[who])
    places: dict[int, int] = {}
    for place, who in enumerate(ranked, 1):
        places.setdefault(points[who], place)
    lowest = min(points.values(), default=0)
    placed = ((places[points[who]], who) for who in ranked if points[who])
    return [
        (place, who) for place, who in placed if place == 1 or (place in _MEDALS and points[who] > lowest)
    ]


def standings(table: Sequence[Standing]) -> list[str]:
    """Only the classes ahead of another get a place, so that none is named as last."""
    lowest = max((each.place for each in table), default=1)
    lines = []
    for each in table:
        placed = each.place in _MEDALS and (each.place < lowest or lowest == 1) and each.score
        figures = f"{percent(each.accuracy)}% right · {each.took_part} of {each.roster} took part"
        lines.append(
            f"{medal(each.place) if placed else '▫️'} {bold(each.name, _NAME)} {each.score:,.1f}\n"
            f"-# {figures if each.roster else 'nobody has played'}"
        )
    return lines


def _joined(*texts: str, between: str = " · ") -> str:
    return between.join(filter(None, texts))
