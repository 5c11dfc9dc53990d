"""Find out which results of format 0001 were counted in `totals`, and make the two agree.

That format counted every result of a teacher's game, none of a game on a student's file, and those of any
other student's game once the host had company. It did not store which kind a finished game was. The totals
tell: of the three readings of each game, only the right ones add up to every player's week.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from sqlalchemy import Connection, text

from bot.storage.migrations import with_progress

_READINGS_KEPT = 300  # of a week, while searching
_known_zones = cache(available_timezones)
_HERE = "guild_id = :guild AND channel_id = :channel"
_ADDS_UP = f"""
SELECT count(*) = 0 FROM (
    SELECT user_id FROM (
        SELECT user_id, points, played FROM totals WHERE {_HERE} AND period = 'all'
        UNION ALL SELECT user_id, -earned, CASE WHEN mark IS NULL THEN 0 ELSE -1 END
        FROM results WHERE {_HERE} AND ranked != 'never'
    ) AS both_sides GROUP BY user_id HAVING sum(points) != 0 OR sum(played) != 0
) AS differing"""
# Retention erases a game's words but not its row, and erases nothing after the oldest word that it has kept.
_ERASED_UNTIL = f"""
WITH kept AS (
    SELECT min(at) AS since FROM rounds JOIN games ON games.id = game_id
    WHERE games.guild_id = :guild AND source = 'game' AND id NOT IN (SELECT game_id FROM running_games)
)
SELECT max(CASE WHEN ended_at < since THEN ended_at ELSE coalesce(since, ended_at) END) FROM games, kept
WHERE {_HERE} AND source != 'practice' AND (started_at < since OR since IS NULL)
AND NOT EXISTS (SELECT 1 FROM rounds WHERE game_id = games.id AND round = 1)
AND NOT EXISTS (SELECT 1 FROM results WHERE game_id = games.id AND round = 1)
AND (source = 'endless' OR id NOT IN (SELECT game_id FROM running_games))"""
_GAMES = f"""
SELECT id, id IN (SELECT game_id FROM running_games),
    list_name IN (SELECT name FROM word_lists WHERE guild_id = :guild)
FROM games WHERE {_HERE} AND source = 'game' ORDER BY started_at DESC"""
_FIRST_MOVES = "SELECT user_id, min(at) FROM attempts WHERE game_id = :game GROUP BY user_id ORDER BY 2"


class _Result(NamedTuple):
    game_id: int
    round: int
    user_id: int
    at: float
    season: int
    mark: str | None
    moved: bool
    solved: bool
    points: int
    earned: int
    ranked: str

    def ranked_as(self, ranked: str) -> "_Result":
        return self._replace(ranked=ranked, earned=self.points * (ranked != "never"))


class _Total(NamedTuple):
    points: int = 0
    solved: int = 0
    played: int = 0
    silent: int = 0


_Who = tuple[str, int]  # a period and a player
_Figures = Counter[tuple[str, int, str]]  # by period, player and the figure's name


class _Reading(NamedTuple):
    """One way to rank a game's results, and how much it adds to the totals that the stored way gives."""

    results: Sequence[_Result]
    more: _Figures
    doubt: int


def reconcile(connection: Connection) -> None:
    """Rank each result as the totals counted it, and correct the words played. No total's points change."""
    channels = "SELECT DISTINCT guild_id, channel_id FROM games WHERE source = 'game' AND guild_id != 0"
    for guild, channel in with_progress(connection.execute(text(channels)).all(), "checking classes' totals"):
        if not connection.scalar(text(_ADDS_UP), here := {"guild": guild, "channel": channel}):
            _Channel(connection, here).reconcile()
    # What is left is play that was erased, or filed under another week by an earlier time zone.
    too_few = "played < solved + silent"
    connection.execute(text(f"DELETE FROM totals WHERE {too_few} AND points + solved + silent = 0"))
    connection.execute(text(f"UPDATE totals SET played = solved + silent WHERE {too_few}"))


class _Channel:
    """One channel's results and totals."""

    def __init__(self, connection: Connection, here: dict[str, int]) -> None:
        self._connection, self._here = connection, here
        zone = connection.scalar(text("SELECT time_zone FROM guilds WHERE guild_id = :guild"), here)
        # As in the bot, a damaged setting takes its default.
        self._zone = ZoneInfo(zone if zone in _known_zones() else "UTC")
        erased_until = connection.scalar(text(_ERASED_UNTIL), here)
        self._last_erased_week = "" if erased_until is None else _week(erased_until, self._zone)
        rows = connection.execute(
            text(f"SELECT {', '.join(_Result._fields)} FROM results WHERE {_HERE}"), here
        )
        self._games: defaultdict[int, list[_Result]] = defaultdict(list)
        for row in rows:
            self._games[row[0]].append(_Result(*row))
        query = f"SELECT period, user_id, {', '.join(_Total._fields)} FROM totals WHERE {_HERE}"
        self._totals = {(row[0], row[1]): _Total(*row[2:]) for row in connection.execute(text(query), here)}
        self._doubtful = [row for row in connection.execute(text(_GAMES), here) if row[0] in self._games]
        # Weeks are searched as one where a game runs across them, or the time zone decides between them.
        self._joined_to: dict[str, str] = {}
        for game in self._doubtful:
            self._join({_week(each.at, self._zone) for each in self._games[game[0]]})
        for at in {each.at for each in self._results()}:
            self._join({_week(at, self._zone), _week(at, UTC)})

    def reconcile(self) -> None:
        # What the totals hold beyond the ranked results. It is negative where they hold less.
        spare = self._by_span(self._totals)
        spare.subtract(self._by_span(self._sums(self._results(), _as_totalled)))
        if self._is_wrong(spare):
            before = self._sums(self._results(), _as_upgraded)
            by_span, differing = defaultdict(list), {key[0] for key in spare if spare[key]}
            for game_id, is_running, is_saved_list in self._doubtful:
                span = self._span(_week(self._games[game_id][0].at, self._zone))
                if span in differing:
                    by_span[span].append(list(self._readings(game_id, is_running, is_saved_list)))
            for span, games in sorted(by_span.items()):
                for reading in _best_readings(games, spare, span, is_whole=self._is_whole(span)):
                    spare.subtract(reading.more)
                    self._store(reading.results)
            self._correct_totals(before)
        self._count_what_was_solved()

    def _results(self) -> Iterator[_Result]:
        return (each for results in self._games.values() for each in results)

    def _join(self, weeks: set[str]) -> None:
        first, *others = sorted(set(map(self._span, weeks)))
        self._joined_to |= dict.fromkeys(others, first)

    def _span(self, period: str) -> str:
        """The first of the weeks that are searched together with this one."""
        return self._span(self._joined_to[period]) if period in self._joined_to else period

    def _is_whole(self, period: str) -> bool:
        """Whether all the results behind this period's totals are still stored."""
        return period > self._last_erased_week if period.startswith("week:") else not self._last_erased_week

    def _sums(self, results: Iterable[_Result], figures: Callable[[_Result], _Total]) -> dict[_Who, _Total]:
        groups = defaultdict(list)
        for each in results:
            if each.ranked != "never":
                counted = figures(each)
                for period in ("all", f"season:{each.season}", _week(each.at, self._zone)):
                    groups[period, each.user_id].append(counted)
        return {who: _Total(*map(sum, zip(*group, strict=True))) for who, group in groups.items()}

    def _by_span(self, sums: dict[_Who, _Total]) -> _Figures:
        """The figures that format 0001 had, which knew no silent misses."""
        figures: _Figures = Counter()
        for (period, user_id), total in sums.items():
            who = self._span(period), user_id
            figures[*who, "points"] += total.points
            figures[*who, "solved"] += total.solved
            figures[*who, "tried"] += total.played - total.silent
        return figures

    def _is_wrong(self, spare: _Figures) -> bool:
        """Whether erasing cannot explain the difference. Weeks are summed, so that no time zone matters."""
        summed: Counter[tuple[bool, int, str]] = Counter()
        for (period, user_id, name), amount in spare.items():
            if period.startswith("week:") if self._last_erased_week else period == "all":
                summed[self._is_whole(period), user_id, name] += amount
        return any(amount < 0 or (amount and is_whole) for (is_whole, *_), amount in summed.items())

    def _readings(self, game_id: int, is_running: bool, is_saved_list: bool) -> Iterator[_Reading]:
        """As it is stored, as a teacher's game, on a student's file, and as a student's game on a list."""
        stored = self._games[game_id]
        counted = self._by_span(self._sums(stored, _as_first_counted))

        def reading(results: list[_Result], doubt: int) -> _Reading:
            more = self._by_span(self._sums(results, _as_first_counted))
            more.subtract(counted)
            return _Reading(results, more, doubt)

        yield _Reading(stored, Counter(), 0)
        first_moves = self._connection.execute(text(_FIRST_MOVES), {"game": game_id}).all()
        is_students = any(each.ranked == "with_company" for each in stored)
        if not (is_running or is_students):
            yield reading([each.ranked_as("always") for each in stored], 1 if is_saved_list else 2)
            on_a_list_in_company = is_saved_list and len(first_moves) > 1
            yield reading([each.ranked_as("never") for each in stored], 4 if on_a_list_in_company else 1)
        if len(first_moves) > 1 and (is_students or not is_running):
            (host, _), (_, company_at), *_ = first_moves
            alone = {each for each in stored if each.user_id == host and each.moved and each.at < company_at}
            others = stored if is_students else [each.ranked_as("with_company") for each in stored]
            pairs = zip(stored, others, strict=True)
            results = [each.ranked_as("never") if each in alone else other for each, other in pairs]
            yield reading(results, 1 if is_saved_list or is_students else 3)

    def _store(self, results: Sequence[_Result]) -> None:
        if results != self._games[results[0].game_id]:
            self._games[results[0].game_id] = list(results)
            change = "UPDATE results SET ranked = :ranked, earned = :earned"
            where = "game_id = :game_id AND round = :round AND user_id = :user_id"
            self._connection.execute(text(f"{change} WHERE {where}"), [each._asdict() for each in results])

    def _correct_totals(self, before: dict[_Who, _Total]) -> None:
        """Redo what the upgrade did to the totals, for the results as they are now ranked."""
        after, kept = (self._sums(self._results(), each) for each in (_as_upgraded, _as_totalled))
        for who in before.keys() | after.keys():
            total, old, new, least = (each.get(who, _Total()) for each in (self._totals, before, after, kept))
            tried = total.played - total.silent + new.played - new.silent - old.played + old.silent
            if self._is_whole(who[0]) and (total.points, total.solved) == (least.points, least.solved):
                tried = least.played - least.silent
            silent = max(total.silent + new.silent - old.silent, least.silent)
            self._set(who, total._replace(played=tried + silent, silent=silent))

    def _count_what_was_solved(self) -> None:
        """Give an erased week at least as many words played as solved, and its season and all time with it."""
        query = text("SELECT number, started_at FROM seasons WHERE guild_id = :guild")
        seasons = [(n, _week(at, self._zone)) for n, at in self._connection.execute(query, self._here)]
        for (week, user_id), total in list(self._totals.items()):
            if total.played >= total.solved + total.silent or week[:5] != "week:" or self._is_whole(week):
                continue
            own = (each for each in self._results() if each.user_id == user_id)
            kept = self._sums(own, _as_totalled).get((week, user_id), _Total())
            # A silent miss that has been erased may be from the very game that should not have counted.
            silent = max(kept.silent, total.played - total.solved)
            more, fewer_silent = total.solved + silent - total.played, total.silent - silent
            periods = [week, "all"]
            if all(start != week for _, start in seasons):
                periods.append(f"season:{max((n for n, start in seasons if start < week), default=1)}")
            for who in ((period, user_id) for period in periods):
                if old := self._totals.get(who):
                    self._set(who, old._replace(played=old.played + more, silent=old.silent - fewer_silent))

    def _set(self, who: _Who, total: _Total) -> None:
        if total != self._totals.get(who, _Total()):
            self._totals[who] = total
            row = {**self._here, "period": who[0], "user": who[1], **total._asdict()}
            drop = f"DELETE FROM totals WHERE {_HERE} AND period = :period AND user_id = :user"
            self._connection.execute(text(drop), row)
            if any(total):
                columns = "guild_id, period, channel_id, user_id, points, solved, played, silent"
                values = ":guild, :period, :channel, :user, :points, :solved, :played, :silent"
                self._connection.execute(text(f"INSERT INTO totals ({columns}) VALUES ({values})"), row)


def _as_totalled(result: _Result) -> _Total:
    """What a ranked result adds to the totals."""
    return _Total(result.earned, result.solved, bool(result.mark), bool(result.mark) and not result.moved)


def _as_upgraded(result: _Result) -> _Total:
    """What the upgrade added for a ranked result: a silent miss, or less one for a word that was not dealt."""
    return _Total(played=-(not result.mark)) if result.moved else _as_totalled(result)


def _as_first_counted(result: _Result) -> _Total:
    """What a ranked result added in format 0001."""
    return _Total(result.earned, result.solved, result.moved)


def _week(at: float, zone: tzinfo) -> str:
    return _week_of_quarter_hour(at // 900, zone)


@lru_cache(maxsize=1024)
def _week_of_quarter_hour(number: float, zone: tzinfo) -> str:
    return f"{datetime.fromtimestamp(number * 900, zone):week:%G-%V}"


def _best_readings(
    games: list[list[_Reading]], spare: _Figures, span: str, *, is_whole: bool
) -> tuple[_Reading, ...]:
    """A reading of each game, such that together they use up what is spare in a span of weeks.

    It takes a game at a time, and keeps the choices so far that the remaining games can best complete. Of
    several that add up, it takes the one that fits the seasons too, and then the least doubtful.
    """
    keys = sorted({key for readings in games for each in readings for key in each.more if each.more[key]})
    of_span = [n for n, key in enumerate(keys) if key[0] == span]
    of_seasons = [n for n, key in enumerate(keys) if is_whole and key[0].startswith("season:")]
    # Big games settle most, and a player's own games then come together. Ties change the one listed last.
    games = sorted(games, key=lambda each: (-len(players := _players(each[0])), players))
    steps = [[[reading.more[key] for key in keys] for reading in readings] for readings in games]
    lows, highs = (
        [[pick(column) for column in zip(*step, strict=True)] for step in steps] for pick in (min, max)
    )
    low, high = (tuple(map(sum, zip(*each, strict=True))) for each in (lows, highs))

    def misfit(left: tuple[int, ...]) -> int:
        return sum(max(0, low[n] - left[n], is_whole * (left[n] - high[n])) for n in of_span)

    choices: dict[tuple[int, ...], tuple[int, tuple[_Reading, ...]]] = {
        tuple(spare[key] for key in keys): (0, ())
    }
    for readings, step, lowest, highest in zip(games, steps, lows, highs, strict=True):
        low, high = _less(low, lowest), _less(high, highest)
        found = [
            (misfit(rest := _less(left, more)), doubt + reading.doubt, rest, (*chosen, reading))
            for left, (doubt, chosen) in choices.items()
            for reading, more in zip(readings, step, strict=True)
        ]
        found.sort(key=lambda each: each[:2])
        choices = {}
        for off, doubt, rest, chosen in found:
            if off == found[0][0] and len(choices) < _READINGS_KEPT:
                choices.setdefault(rest, (doubt, chosen))
    return choices[min(choices, key=lambda left: [max(0, -left[n]) for n in of_seasons])][1]


def _players(reading: _Reading) -> list[int]:
    return sorted({each.user_id for each in reading.results})


def _less(these: Sequence[int], those: Sequence[int]) -> tuple[int, ...]:
    return tuple(this - that for this, that in zip(these, those, strict=True))
