"""Who started each game, when its piece of work opened, and whether its results are withheld.

The stored history is counted again by these. Totals whose results have been erased stay as they are.
"""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import sqlalchemy as sa
from alembic import op

from bot.storage.migrations import with_progress

revision = "0013"
down_revision = "0012"

_SUMS = ("points", "solved", "played", "silent", "unofficial_points", "unofficial_played")


def upgrade() -> None:
    op.add_column("games", sa.Column("by_student", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("games", sa.Column("opened_at", sa.Double()))
    op.add_column("games", sa.Column("season", sa.Integer()))
    op.add_column("games", sa.Column("withheld", sa.Boolean(), nullable=False, server_default=sa.false()))
    for table in ("homework", "matches"):
        op.add_column(table, sa.Column("season", sa.Integer(), nullable=False, server_default="1"))
    for name in ("unofficial_points", "unofficial_played"):
        op.add_column("totals", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    games = tables.tables["games"]
    # Practice is most of the games, and is in no total.
    op.execute(
        games.update()
        .where(games.c.source == "practice")
        .values(by_student=True, opened_at=games.c.started_at)
    )
    named = (sa.select(tables.tables[name].c.guild_id) for name in ("games", "homework", "matches"))
    for guild_id in op.get_bind().scalars(sa.union(*named)).all():
        _Server(tables, guild_id).upgrade()


class _Server:
    def __init__(self, tables: sa.MetaData, guild_id: int) -> None:
        self._tables, self._guild_id, self._run = tables.tables, guild_id, op.get_bind().execute
        self._zone: tzinfo = UTC
        for row in self._rows("guilds", "time_zone"):
            with suppress(ValueError, OSError, ZoneInfoNotFoundError):
                self._zone = ZoneInfo(row.time_zone)
        self._seasons = self._rows("seasons", "number started_at")
        self._matches = {row.id: row for row in self._rows("matches", "id created_at due status")}
        self._homework = {row.id: row for row in self._rows("homework", "id created_at")}
        self._states = {}
        for row in self._rows("running_games", "game_id state"):
            with suppress(ValueError, KeyError, TypeError):  # the bot, too, passes over a game it cannot read
                state = json.loads(row.state)["game"]
                self._states[row.game_id] = state["rules"].get("ranked"), state["host"], state["round"]
        self._stored = {
            tuple(row[:3]): dict(zip(_SUMS, row[3:], strict=True))
            for row in self._rows("totals", f"period channel_id user_id {' '.join(_SUMS)}")
        }
        self._totals = defaultdict(Counter, {key: Counter(sums) for key, sums in self._stored.items()})

    def upgrade(self) -> None:
        games_of = defaultdict(list)
        for game in self._rows("games", "id channel_id source parent_id started_at source_list"):
            if game.source not in ("practice", "endless"):
                games_of[game.parent_id or game.id].append(game)
        for work_id in with_progress(
            list({*games_of, *self._homework, *self._matches}), "counting work whole"
        ):
            self._upgrade_work(work_id, games_of[work_id])
        for game_id, (_, _, round_) in self._states.items():
            with suppress(KeyError, TypeError, AttributeError):
                self._store_open_word(game_id, round_)
        for key, sums in self._totals.items():
            where = dict(zip(("period", "channel_id", "user_id"), key, strict=True))
            values = {name: sums[name] for name in _SUMS}
            if key not in self._stored and any(values.values()):
                self._run(self._tables["totals"].insert(), {"guild_id": self._guild_id, **where, **values})
            elif key in self._stored and values != self._stored[key]:
                self._update("totals", {"guild_id": self._guild_id, **where}, **values)

    def _upgrade_work(self, work_id: int, games: list[Any]) -> None:
        columns = "round user_id at mark moved solved ranked earned season"
        results = {game.id: self._rows("results", columns, game_id=game.id) for game in games}
        match = self._matches.get(work_id)
        parent = self._homework.get(work_id) or match
        is_live = match is not None and match.due is None
        opened_at = parent.created_at if parent and not (is_live and games) else games[0].started_at
        # The results decide if a season began at that very time.
        by_time = max((row.number for row in self._seasons if row.started_at <= opened_at), default=1)
        season = min([by_time, *(row.season for rows in results.values() for row in rows if row.mark)])
        if parent:
            self._update("matches" if match else "homework", {"id": work_id}, season=season)
        called_off = match is not None and match.status == "cancelled"
        withheld = match is not None and not is_live and match.status in ("lobby", "running")
        for game in games:
            rows = results[game.id]
            by_student = self._is_by_student(game, rows)
            how = {"by_student": by_student, "opened_at": opened_at, "season": season, "withheld": withheld}
            self._update("games", {"id": game.id}, **how)
            bystanding = self._drop_bystanders_misses(game, rows) if by_student else set()
            for row in rows:
                counts = not (withheld or called_off or (row.round, row.user_id) in bystanding)
                self._recount(game.channel_id, row, (opened_at, season) if counts else None)
            if called_off:
                self._update("results", {"game_id": game.id}, points=0, earned=0, ranked="never")
            if any(row.season != season for row in rows):
                self._update("results", {"game_id": game.id}, season=season)
            self._date_by_last_move(game, rows)

    def _is_by_student(self, game: Any, rows: list[Any]) -> bool:
        """A finished game's rules were not stored, but its results say how they were ranked."""
        if game.source != "game":
            return False
        if game.id in self._states:
            return bool(self._states[game.id][0] != "always")
        return any(row.ranked != "always" for row in [row for row in rows if row.mark] or rows)

    def _drop_bystanders_misses(self, game: Any, rows: list[Any]) -> set[tuple[int, int]]:
        """Delete the words that a student's game held against silent classmates. Returns their keys."""
        players = {row.user_id for row in rows}
        host = self._states[game.id][1] if game.id in self._states else None
        # A finished game's host was not stored, but only a host who plays a saved list alone is unranked.
        was_alone = len(players) == 1 and rows[0].ranked == "never" and game.source_list
        silent = {(row.round, row.user_id) for row in rows if not row.moved and row.user_id != host}
        if was_alone or not silent or not self._guild_id:
            return set()
        results = self._tables["results"]
        theirs = results.c.user_id.in_({user_id for _, user_id in silent})
        self._run(results.delete().where(results.c.game_id == game.id, theirs, ~results.c.moved))
        return silent

    def _recount(self, channel_id: int, row: Any, opening: tuple[float, int] | None) -> None:
        """Move a result to the totals of its work's opening or, with none, take it out of them."""
        if row.ranked == "never" or not (row.mark or row.earned):
            return
        played = int(row.mark is not None)
        was = {
            "points": row.earned,
            "solved": int(row.solved),
            "played": played,
            "silent": int(not row.moved),
        }
        unofficial = {"unofficial_points": row.earned, "unofficial_played": played}
        old = self._periods(row.at, row.season)
        for number, period in enumerate(old):
            sums = self._totals[period, channel_id, row.user_id]
            # It may have gone into another week, if the server's time zone has changed since.
            if all(sums[name] >= each for name, each in was.items()):
                sums.subtract(was)
                if opening:
                    sums = self._totals[self._periods(*opening)[number], channel_id, row.user_id]
                    sums.update(was if row.ranked == "always" else was | unofficial)

    def _periods(self, at: float, season: int) -> tuple[str, str, str]:
        year, week, _ = datetime.fromtimestamp(at, self._zone).isocalendar()
        return "all", f"season:{season}", f"week:{year}-{week:02}"

    def _date_by_last_move(self, game: Any, rows: list[Any]) -> None:
        """An unsolved word was dated by its end, which in a game that waits for days is no day of play."""
        unsolved = [row for row in rows if row.moved and not row.solved]
        if game.source == "homework":
            unsolved = [row for row in unsolved if not row.mark]  # the others ended with the student's move
        if game.source not in ("homework", "daily") or not unsolved:
            return
        last: dict[tuple[int, int], float] = {}
        for move in self._rows("attempts", "round user_id at", game_id=game.id):
            last[move.round, move.user_id] = max(move.at, last.get((move.round, move.user_id), 0))
        for row in unsolved:
            if (at := last.get((row.round, row.user_id), row.at)) < row.at:
                self._update(
                    "results", {"game_id": game.id, "round": row.round, "user_id": row.user_id}, at=at
                )

    def _store_open_word(self, game_id: int, round_: Any) -> None:
        key = {"game_id": game_id, "round": round_["number"]}
        moves = self._rows("results", "at", **key)
        if moves and not round_.get("ending") and not self._rows("rounds", "at", **key):
            entry = round_["entry"]
            told = {
                name: entry[name]
                for name in ("word", "meaning", "sentence", "reading", "also")
                if entry.get(name)
            }
            when = {"ending": "open", "at": min(row.at for row in moves)}
            self._run(self._tables["rounds"].insert(), {**key, "guild_id": self._guild_id, **told, **when})

    def _rows(self, name: str, columns: str, /, **key: int) -> list[Any]:
        table = self._tables[name]
        where = (table.c[each] == value for each, value in (key or {"guild_id": self._guild_id}).items())
        return list(self._run(sa.select(*(table.c[each] for each in columns.split())).where(*where)))

    def _update(self, name: str, key: dict[str, Any], **values: Any) -> None:
        table = self._tables[name]
        self._run(table.update().where(*(table.c[each] == key[each] for each in key)).values(values))
