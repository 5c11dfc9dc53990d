"""`0009.db` opens whole. Never change or regenerate it.

It was played through the real bot, in Spanish at the end: a list with units and a kept answer, a finished
game, closed and open homework, practice, two seasons, a daily word, an endless game, a quiz, and a live match
in its first word.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
import simcord

from bot.app import create_bot
from bot.engine import moves
from bot.engine.state import Player
from bot.features.leaderboard.ranking import leaderboard
from bot.services.container import Services
from bot.services.shards import Shards
from bot.wiring import Features
from tests.releases.states import without_dropped_fields
from tests.releases.test_stored_data import query

RELEASED = Path(__file__).parent / "0009.db"


class StillClock:
    def now(self):
        return query(RELEASED, "SELECT max(started_at) FROM games")[0][0] + 1

    def call_later(self, seconds, callback):
        return lambda: None


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copy(RELEASED, tmp_path / "scramble.db"))


@pytest.fixture
async def services(copy):
    services = Services(f"sqlite:///{copy}", StillClock(), Shards())
    services.features = Features(services)
    await services.open()
    yield services
    await services.wind_down()
    services.database.close()


async def test_every_row_is_still_there(services, copy):
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version'"
    for (table,) in query(RELEASED, tables):
        # The closed homework's misses move to the season in which it was set.
        if table == "totals":
            sums = "SELECT user_id, substr(period, 1, 3), sum(points), sum(played) FROM totals GROUP BY 1, 2"
            assert query(copy, sums) == query(RELEASED, sums)
            continue
        names = [row[1] for row in query(RELEASED, f"PRAGMA table_info({table})")]
        apart = {("results", "season"), ("running_games", "state")}  # The next test has the states.
        columns = ", ".join(f'"{name}"' for name in names if (table, name) not in apart)
        sql = f"SELECT {columns} FROM {table} ORDER BY {columns}"
        # The upgrade stores each open word that has had a move, which only a game's state had.
        kept = sql.replace(" ORDER", " WHERE ending != 'open' ORDER") if table == "rounds" else sql
        assert query(copy, kept) == query(RELEASED, sql), table


async def test_every_field_of_every_running_game_is_read(services):
    stored = dict(query(RELEASED, "SELECT game_id, state FROM running_games"))
    loaded = {each.id: json.loads(msgspec.json.encode(each.saved)) for each in services.sessions}
    assert loaded == {game_id: without_dropped_fields(state) for game_id, state in stored.items()}
    sources = sorted(each.origin.source for each in services.sessions)
    assert sources == ["daily", "endless", "game", "homework", "match", "match", "practice"]


async def test_lists_settings_and_scores(services):
    ((guild_id,),) = query(RELEASED, "SELECT guild_id FROM guilds")
    entries = (await services.lists.get(guild_id, "year 9")).deck.entries
    assert (len(entries), entries[0].word, entries[0].units) == (16, "el coche, el carro", ("1",))
    settings = services.guilds[guild_id]
    assert (settings.language, settings.only_teachers_host, settings.season) == ("es", True, 2)
    first_season = await services.database.read(leaderboard, guild_id, "season:1")
    assert [(each.name, each.points) for each in first_season if each.points] == [("ana", 300), ("ben", 100)]


@pytest.mark.parametrize("source", ["daily", "endless", "game", "homework", "practice"])
async def test_each_open_word_can_be_solved(services, source):
    (session,) = [each for each in services.sessions if each.origin.source == source]
    round_, player = session.game.round, Player(session.origin.owner_id or 1, "student")
    answer = str(round_.right_choice + 1) if round_.choices else round_.word
    guess = moves.Guess(answer, player=player, round=round_.number)
    step = await services.sessions.committer.submit(session, guess, 1)
    assert step.outcome is moves.Outcome.RIGHT


async def test_the_whole_bot_starts_on_it(copy, caplog):
    async with simcord.run(create_bot(), settle_timeout=60) as env:
        assert len(list(env.bot.services.sessions)) == 7
    env.bot.services.database.close()
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
