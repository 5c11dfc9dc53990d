"""A mark on each result, and a result for each word that was missed in silence.

It marks the stored history as `bot.engine.marks` did when this was written. A finished game's rules were
not stored, so they are told from how it went.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

from bot.storage.migrations import with_progress
from bot.storage.migrations.counted_games import reconcile

revision = "0004"
down_revision = "0003"

_Row = sa.Row[Any]  # of a table as it is reflected
_State = dict[str, Any]  # a running game's JSON

_DAY = 24 * 60 * 60
_NO_MOVE = {
    "solved": False,
    "answered": False,
    "wrong": 0,
    "hints": 0,
    "asked": False,
    "steps": 0,
    "points": 0,
}


def upgrade() -> None:
    op.add_column(
        "rounds", sa.Column("dealt_to_all", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("results", sa.Column("mark", sa.Text()))
    op.add_column("results", sa.Column("moved", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("results", sa.Column("ranked", sa.Text(), nullable=False, server_default="never"))
    op.add_column("results", sa.Column("earned", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("results", sa.Column("season", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("totals", sa.Column("silent", sa.Integer(), nullable=False, server_default="0"))
    op.drop_index("ix_results_user_id_guild_id", "results")
    op.create_index("ix_results_user_id_guild_id_at", "results", ["user_id", "guild_id", "at"])
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    games, homework = tables.tables["games"], tables.tables["homework"]
    servers = sa.union(sa.select(games.c.guild_id), sa.select(homework.c.guild_id))
    for guild_id in with_progress(op.get_bind().scalars(servers).all(), "marking servers' history"):
        _Server(tables, guild_id).upgrade()
    reconcile(op.get_bind())


class _Server:
    def __init__(self, tables: sa.MetaData, guild_id: int) -> None:
        self._tables, self._guild_id, self._run = tables.tables, guild_id, op.get_bind().execute
        self._settings = next(iter(self._rows("guilds")), None)
        self._seasons = self._rows("seasons")
        self._members = sorted(self._rows("members"), key=lambda row: (row.seen_at, row.teacher))
        teaches = {row.user_id: row.teacher for row in self._members}
        self._teachers = {user_id for user_id in teaches if teaches[user_id]}
        self._states = {}
        for row in self._rows("running_games"):
            with suppress(ValueError, KeyError):  # the bot, too, passes over a game that it cannot read
                self._states[row.game_id] = json.loads(row.state)["game"]
        self._more: defaultdict[tuple[str, int, int], Counter[str]] = defaultdict(Counter)

    def upgrade(self) -> None:
        for game in with_progress(self._rows("games"), "marking a server's games"):
            self._mark_game(game)
        for homework in with_progress(self._rows("homework", status="closed"), "closing its homework"):
            self._close_homework(homework)
        for match in self._rows("matches", status="settled"):
            self._correct_standings(match)
        for (period, channel_id, user_id), more in with_progress(
            [*self._more.items()], "adding up its misses"
        ):
            key = {"period": period, "channel_id": channel_id, "user_id": user_id}
            sums = {name: self._tables["totals"].c[name] + more[name] for name in more}
            if not self._update("totals", key, **sums) and any(more.values()):
                self._insert("totals", [{**key, "points": 0, "solved": 0, **more}])

    def _mark_game(self, game: _Row) -> None:
        rounds = {row.round: row for row in self._rows("rounds", game_id=game.id)}
        results = self._rows("results", game_id=game.id)
        state = self._states.get(game.id)
        players = {row.user_id for row in results} | set(map(int, state.get("scores", {}) if state else ()))
        if game.source == "match":
            entered = self._rows("match_players", match_id=game.parent_id, channel_id=game.channel_id)
            players = {row.user_id for row in entered} - self._teachers
        is_race = _is_race(game, state, list(rounds.values()))
        won = {row.round for row in results if row.solved} | {
            n for n in rounds if rounds[n].ending == "solved"
        }
        ended = {n for n in rounds if rounds[n].ending != "stopped"}
        lost_races = won if is_race else set()
        to_all = ended - lost_races
        ranked = _ranked(game, state, players)
        marked = []
        for row in results:
            mark = None
            if row.solved:
                mark = "helped" if row.wrong or row.hints or row.asked else "unaided"
            elif row.round in ended and (row.wrong or row.round not in lost_races):
                mark = "missed"
            if not mark and ranked != "never":
                self._count(game.channel_id, row.user_id, row.at, played=-1)
            how = {"mark": mark, "moved": True, "ranked": ranked, "season": self._season(row.at)}
            earned = row.points * (ranked != "never")
            marked.append({"number": row.round, "who": row.user_id, "earned": earned, **how})
        if marked:
            table = self._tables["results"]
            same = table.c.round == sa.bindparam("number"), table.c.user_id == sa.bindparam("who")
            self._run(table.update().where(table.c.game_id == game.id, *same), marked)
        table = self._tables["rounds"]
        self._run(
            table.update()
            .where(table.c.game_id == game.id, table.c.round.in_(to_all))
            .values(dealt_to_all=True)
        )
        stored = {(row.round, row.user_id) for row in results}
        where = game.id, game.channel_id
        missed = [
            self._miss(*where, n, rounds[n].word, rounds[n].at, who, ranked)
            for n in to_all
            for who in players
            if (n, who) not in stored
        ]
        self._insert("results", missed + list(self._open_word(game, state, stored)))

    def _open_word(
        self, game: _Row, state: _State | None, stored: set[tuple[int, int]]
    ) -> Iterator[dict[str, Any]]:
        """Make a result of each move on a word that is still open, which only the game's state had."""
        if state is None:
            return
        round_ = state["round"]
        for who, play in round_.get("plays", {}).items():
            if (round_["number"], int(who)) not in stored:
                yield {
                    **{name: play.get(name, default) for name, default in _NO_MOVE.items()},
                    "game_id": game.id,
                    "round": round_["number"],
                    "user_id": int(who),
                    "channel_id": game.channel_id,
                    "word": round_["entry"]["word"],
                    "at": state["active_at"],
                    "mark": None,
                    "moved": True,
                    "ranked": "never",
                    "season": 1,
                    "answered": bool(play.get("refused")),
                }

    def _close_homework(self, homework: _Row) -> None:
        days = self._settings and self._settings.retention_days
        if days and homework.created_at < time.time() - days * _DAY:
            return  # some of the work may have been erased, and must not turn into misses
        games = self._rows("games", parent_id=homework.id)
        known = {row.word: row for game in games for row in self._rows("rounds", game_id=game.id)}
        results = (row for game in games for row in self._rows("results", game_id=game.id))
        done = {(row.user_id, row.word) for row in results if row.mark}
        words = [*known, *["(word not kept)"] * (homework.words - len(known))]
        missed = [
            self._miss(homework.id, homework.channel_id, number, word, homework.due, row.user_id, "always")
            for row in self._members
            if row.channel_id == homework.channel_id and row.joined_at <= homework.due
            if row.user_id not in self._teachers and row.removed_at is None
            for number, word in enumerate(words, 1)
            if (row.user_id, word) not in done
        ]
        if missed:
            game = dict(games[0]._mapping) if games else {"language": "en", "strict": False}
            game |= {name: getattr(homework, name) for name in ("id", "channel_id", "list_name", "mode")}
            when = {"started_at": homework.created_at, "ended_at": homework.due}
            self._insert("games", [{**game, **when, "source": "homework", "parent_id": homework.id}])
            closed = {"game_id": homework.id, "ending": "time", "at": homework.due}
            told = (
                {name: getattr(row, name) for name in ("word", "meaning", "sentence")}
                for row in known.values()
            )
            self._insert(
                "rounds", [{**each, **closed, "round": number} for number, each in enumerate(told, 1)]
            )
            self._insert("results", missed)

    def _correct_standings(self, match: _Row) -> None:
        """Work standings out again, as they counted teachers and the words that a closed match never dealt."""
        games = {row.channel_id: row.game_id for row in self._rows("match_classes", match_id=match.id)}
        rosters = defaultdict(set)
        for row in self._rows("match_players", match_id=match.id):
            rosters[row.channel_id].add(row.user_id)
        table = []
        for each in match.standings or ():
            results = self._rows("results", game_id=games.get(each["channel_id"]))
            if sum(row.points for row in results) != round(each["score"] * each["roster"]):
                return  # some of it has been erased
            roster = rosters[each["channel_id"]] - self._teachers
            results = [row for row in results if row.user_id in roster]
            figures = {
                "score": sum(row.points for row in results) / (len(roster) or 1),
                "roster": len(roster),
                "took_part": len({row.user_id for row in results if row.moved}),
                "accuracy": sum(row.solved for row in results)
                / (sum(bool(row.mark) for row in results) or 1),
            }
            table.append(each | figures)
        for each in table:
            each["place"] = 1 + sum(other["score"] > each["score"] for other in table)
        self._update(
            "matches", {"id": match.id}, standings=sorted(table, key=lambda e: (e["place"], e["name"]))
        )

    def _miss(
        self, game_id: int, channel_id: int, number: int, word: str, at: float, user_id: int, ranked: str
    ) -> dict[str, Any]:
        if ranked != "never":
            self._count(channel_id, user_id, at, played=1, silent=1)
        where = {"game_id": game_id, "round": number, "user_id": user_id, "channel_id": channel_id}
        how = {"mark": "missed", "moved": False, "ranked": ranked, "season": self._season(at)}
        return {**where, **_NO_MOVE, **how, "word": word, "at": at}

    def _count(self, channel_id: int, user_id: int, at: float, **more: int) -> None:
        zone = ZoneInfo(self._settings.time_zone if self._settings else "UTC")
        for period in ("all", f"season:{self._season(at)}", f"{datetime.fromtimestamp(at, zone):week:%G-%V}"):
            self._more[period, channel_id, user_id].update(more)

    def _season(self, at: float) -> int:
        return max((row.number for row in self._seasons if row.started_at < at), default=1)

    def _where(self, name: str, values: dict[str, Any]) -> list[sa.ColumnElement[bool]]:
        return [
            self._tables[name].c[key] == value
            for key, value in {"guild_id": self._guild_id, **values}.items()
        ]

    def _rows(self, name: str, /, **values: Any) -> Sequence[_Row]:
        # Without the server's id, SQLite finds a game's rows by their key.
        where = self._where(name, values)["game_id" in values :]
        return self._run(self._tables[name].select().where(*where)).all()

    def _update(self, name: str, key: dict[str, Any], **values: Any) -> int:
        return self._run(self._tables[name].update().where(*self._where(name, key)).values(values)).rowcount

    def _insert(self, name: str, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._run(self._tables[name].insert(), [{**row, "guild_id": self._guild_id} for row in rows])


def _ranked(game: _Row, state: _State | None, players: set[int]) -> str:
    """How a game's results count. For a finished game in a channel it is a guess, which `reconcile` checks."""
    if game.source == "practice" or not game.guild_id:
        return "never"
    if state:
        ranked: str = state["rules"].get("ranked", "never")
        return "never" if ranked == "with_company" and players == {state["host"]} else ranked
    return "always" if game.source != "game" or len(players) > 1 else "never"


def _is_race(game: _Row, state: _State | None, rounds: list[_Row]) -> bool:
    if game.source != "game" or not game.guild_id:
        return False
    # A finished game's rules were not stored, but only a race's word ends as "solved".
    return not state["rules"].get("everyone") if state else any(row.ending == "solved" for row in rounds)
