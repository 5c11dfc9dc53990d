"""Write the record: a row of `results` for each player and word, and the totals that sum those rows.

A row is written at each move on a word, and gets its mark when the word is solved or ends. Nothing else
changes `totals`, so the two always agree.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from bot.engine import moves
from bot.engine.lists.entries import word_identity
from bot.engine.marks import Mark, is_dealt_to_all, mark_of
from bot.engine.state import Ending, Game, Round
from bot.services.guilds import Guilds
from bot.services.session import SavedGame
from bot.storage import games as storage
from bot.storage import results as queries
from bot.storage.statements import Row, from_row

_Key = tuple[int, int, int]
_Totals = dict[tuple[int, str, int, int], dict[str, int]]
_TOTALS_KEY = ("guild_id", "period", "channel_id", "user_id")


class Result(Struct, frozen=True):
    """A row of `results`. Left at its defaults, it is a word that was missed in silence."""

    game_id: int
    round: int
    user_id: int
    guild_id: int
    channel_id: int
    word: str
    at: float
    ranked: str
    mark: str | None = Mark.MISSED.value
    moved: bool = False
    solved: bool = False
    answered: bool = False
    wrong: int = 0
    hints: int = 0
    asked: bool = False
    steps: int = 0
    points: int = 0
    earned: int = 0
    season: int = 0

    @property
    def key(self) -> _Key:
        return self.game_id, self.round, self.user_id


def game_period(game_id: int) -> str:
    """An endless game has totals of its own, since its state holds only some players' scores."""
    return f"game:{game_id}"


class ResultWriter:
    """Collects the changes that one transaction makes to the record."""

    def __init__(self, guilds: Guilds) -> None:
        self._guilds = guilds
        self._rounds: dict[tuple[int, int], Row] = {}
        self._results: dict[_Key, Result] = {}
        self._revised: set[_Key] = set()  # those that may be stored with a mark or points already
        self._endless: set[int] = set()  # games
        self._latecomers: list[tuple[int, SavedGame, int]] = []
        self._hosts_joined: set[tuple[int, int]] = set()  # by game, those who played alone until now

    def add_round(self, game_id: int, guild_id: int, round_: Round, *, dealt_to_all: bool) -> None:
        where = {"game_id": game_id, "round": round_.number, "guild_id": guild_id}
        how = {"ending": str(round_.ending), "at": round_.closed_at, "dealt_to_all": dealt_to_all}
        self._rounds[game_id, round_.number] = {**where, **storage.entry_columns(round_.entry), **how}

    def add(self, result: Result) -> None:
        self._results[result.key] = result

    def note_move(
        self, game_id: int, before: Game, saved: SavedGame, move: moves.Move, step: moves.Step
    ) -> None:
        game, mover = saved.game, move.player.id
        is_new = mover in game.scores and mover not in before.scores
        if game.rules.endless:
            self._endless.add(game_id)
        elif is_new and (before.previous or before.round.ending) and _may_be_dealt(game, mover):
            self._latecomers.append((game_id, saved, mover))
        if is_new and game.rules.ranked == "with_company" and before.scores.keys() == {game.host}:
            self._hosts_joined.add((game_id, game.host))
        if isinstance(move, moves.Attempt) and step.was_played:
            self._note(game_id, before, saved, step.round, mover)
        for scored in step.scored:
            self._note(game_id, before, saved, scored.round, scored.player_id)
        # An accepted answer can make a won race of a word that everyone had missed.
        corrected = [step.round] if step.accepted and step.round.ending else []
        for round_ in (*step.closed, *corrected):
            to_all = is_dealt_to_all(game.rules, round_)
            self.add_round(game_id, saved.origin.guild_id, round_, dealt_to_all=to_all)
            for player_id in game.scores:
                if not round_.play_of(player_id).solved:
                    self._note(game_id, before, saved, round_, player_id)

    def _note(self, game_id: int, before: Game, saved: SavedGame, round_: Round, player_id: int) -> None:
        result = _result(game_id, saved, round_, player_id)
        earlier = before.round_numbered(round_.number)
        if earlier and (mark_of(before.rules, earlier, player_id) or earlier.play_of(player_id).points):
            self._revised.add(result.key)
        if result.mark or result.moved or result.key in self._revised:
            self.add(result)

    def store(self, connection: Connection) -> None:
        storage.store(connection, storage.Changes(rounds=list(self._rounds.values())))
        missed = {each.key: each for each in self._missed_before_joining(connection)}
        stored = _stored(connection, self._revised | missed.keys())
        alone = {each.key: each for each in self._played_alone(connection)}
        new = alone | {key: each for key, each in missed.items() if key not in stored} | self._results
        stored |= alone
        changes = storage.Changes()
        totals: _Totals = defaultdict(lambda: {"points": 0, "solved": 0, "played": 0, "silent": 0})
        earned_today: dict[tuple[int, int, float], set[str]] = {}
        for key, result in new.items():
            if (old := stored.get(key)) and old.mark:
                # A correction counts in the week and the season of what it corrects.
                result = replace(result, at=old.at, season=old.season, ranked=old.ranked)
            else:
                result = replace(result, season=self._guilds[result.guild_id].season)
            if old:
                self._count(totals, old, -1)
            if (result.game_id, result.user_id) in self._hosts_joined:
                result = replace(result, ranked="with_company")
            if result.points and result.ranked != "never":
                is_free = result.ranked == "always" or (old and old.earned)
                if is_free or self._is_first_today(connection, result, earned_today):
                    result = replace(result, earned=result.points)
            if result.mark or result.moved or old:
                changes.results.append(asdict(result))
                self._count(totals, result, 1)
        changes.totals = [
            {**dict(zip(_TOTALS_KEY, key, strict=True)), **more} for key, more in totals.items()
        ]
        storage.store(connection, changes)

    def _missed_before_joining(self, connection: Connection) -> Iterator[Result]:
        for game_id, saved, player_id in self._latecomers:
            who = player_id, saved.origin.guild_id, saved.origin.channel_id
            for row in queries.dealt_to_all(connection, game_id):
                yield Result(game_id, row.round, *who, row.word, row.at, _ranked(saved.game, player_id))

    def _played_alone(self, connection: Connection) -> Iterator[Result]:
        """A host who is first to answer is alone until the next player moves. Those words then count too."""
        for game_id, host in self._hosts_joined:
            yield from (from_row(Result, row) for row in queries.of_player(connection, game_id, host))

    def _count(self, totals: _Totals, result: Result, sign: int) -> None:
        """A bonus on a word that is still open counts at once. The word counts when it has a mark."""
        if (result.mark or result.earned) and result.ranked != "never":
            own = [game_period(result.game_id)] if result.game_id in self._endless else []
            for period in (*self._guilds[result.guild_id].periods(result.at, result.season), *own):
                more = totals[result.guild_id, period, result.channel_id, result.user_id]
                more["points"] += sign * result.earned
                more["solved"] += sign * result.solved
                more["played"] += sign * bool(result.mark)
                more["silent"] += sign * (not result.moved)

    def _is_first_today(
        self, connection: Connection, result: Result, known: dict[tuple[int, int, float], set[str]]
    ) -> bool:
        """In games that students start, a word earns points once a day, so replaying a list gains nothing."""
        zone = self._guilds[result.guild_id].zone
        midnight = datetime.combine(datetime.fromtimestamp(result.at, zone), time(), zone)
        key = result.guild_id, result.user_id, midnight.timestamp()
        if key not in known:
            until = (midnight + timedelta(days=1)).timestamp()
            known[key] = set(map(word_identity, queries.earned_in_students_games(connection, *key, until)))
        word = word_identity(result.word)
        is_first = word not in known[key]
        known[key].add(word)
        return is_first


def _may_be_dealt(game: Game, player_id: int) -> bool:
    """A teacher may try a match's word, but is on no roster."""
    return not (game.rules.roster and game.scores[player_id].teacher)


def _ranked(game: Game, player_id: int) -> str:
    is_alone = player_id == game.host and len(game.scores) == 1
    return "never" if game.rules.ranked == "with_company" and is_alone else game.rules.ranked


def _result(game_id: int, saved: SavedGame, round_: Round, player_id: int) -> Result:
    game, origin, play = saved.game, saved.origin, round_.play_of(player_id)
    mark = mark_of(game.rules, round_, player_id) if play.solved or _may_be_dealt(game, player_id) else None
    return Result(
        *(game_id, round_.number, player_id, origin.guild_id, origin.channel_id, round_.entry.word, saved.at),
        ranked=_ranked(game, player_id),
        mark=mark and mark.value,
        moved=player_id in round_.plays
        or (game.rules.solo and round_.ending in (Ending.SKIPPED, Ending.NEXT)),
        solved=play.solved,
        answered=play.answered,
        wrong=play.wrong,
        hints=play.hints,
        asked=play.asked,
        steps=play.steps,
        points=play.points,
    )


def _stored(connection: Connection, keys: set[_Key]) -> dict[_Key, Result]:
    wanted: dict[int, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for game_id, number, user_id in keys:
        wanted[game_id][0].add(number)
        wanted[game_id][1].add(user_id)
    rows = [row for game_id in wanted for row in queries.stored(connection, game_id, *wanted[game_id])]
    return {each.key: each for each in (from_row(Result, row) for row in rows)}
