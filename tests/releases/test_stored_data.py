"""What a release stored opens whole in every later one.

Never change or regenerate a database here. When the schema changes, add one written by the new release.
`0001.db` holds a school's first days, played through the real bot: lists, a finished game, practice,
homework under way, a daily word, a live match in its first word, a swap game between two swaps, and a game
whose first puzzle could not be posted yet.
"""

import json
import shutil
import sqlite3
from contextlib import closing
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
from bot.services.words.decks import StoredDeck
from bot.wiring import Features
from bot.wording.play import Wording
from tests.releases.states import without_dropped_fields

RELEASED = Path(__file__).parent / "0001.db"


def query(path, sql):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(sql).fetchall()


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


def ids():
    """The server's id, and each student by name."""
    ((guild_id,),) = query(RELEASED, "SELECT guild_id FROM guilds")
    return guild_id, {
        name: Player(id_, name) for id_, name in query(RELEASED, "SELECT user_id, name FROM members")
    }


async def test_every_row_is_still_there(services, copy):
    for (table,) in query(
        RELEASED, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version'"
    ):
        names = [row[1] for row in query(RELEASED, f"PRAGMA table_info({table})")]
        columns = ", ".join(f'"{name}"' for name in names if name != "state")  # The next test has the states.
        sql = f"SELECT {columns} FROM {table} ORDER BY {columns}"
        # The upgrade stores each open word and the moves on it, which only a game's state had.
        ended = {"results": " WHERE mark IS NOT NULL", "rounds": " WHERE ending != 'open'"}
        kept = sql.replace(" ORDER", f"{ended.get(table, '')} ORDER")
        assert query(copy, kept) == query(RELEASED, sql), table


async def test_every_field_of_every_running_game_is_read(services):
    stored = dict(query(RELEASED, "SELECT game_id, state FROM running_games"))
    loaded = {each.id: json.loads(msgspec.json.encode(each.saved)) for each in services.sessions}
    assert loaded == {game_id: without_dropped_fields(state) for game_id, state in stored.items()}
    sources = sorted(each.origin.source for each in services.sessions)
    assert sources == ["daily", "game", "game", "homework", "match", "match"]
    assert [each.origin.list_name for each in services.sessions if each.saved.unsent] == ["halloween"]


async def test_lists_settings_scores_and_review_history(services):
    guild_id, players = ids()
    french = (await services.lists.get(guild_id, "français")).deck.entries
    assert [(each.word, each.meaning) for each in french] == [("élève", "pupil"), ("fenêtre", "window")]
    assert (services.guilds[guild_id].time_zone, services.guilds[guild_id].season) == ("Europe/London", 2)
    first_season = await services.database.read(leaderboard, guild_id, "season:1")
    assert [(each.name, each.points) for each in first_season] == [("ben", 400), ("ana", 300)]
    match = await services.features.lobby.named(guild_id, "Cup")
    await services.features.matches.close(match.id, cancel=False)  # Practice waits for her turn in it.
    session, _ = await services.features.practice.begin(
        guild_id, 1, players["ana"], await services.lists.get(guild_id, "Unit 1")
    )
    assert session.game.round.entry.word == "rabbit"


async def test_a_list_made_again_has_the_id_that_it_had(services):
    for (deck_id,) in query(RELEASED, "SELECT id FROM decks"):
        deck = await services.decks.load(deck_id)
        assert StoredDeck(deck.entries, deck.options).id == deck_id


async def test_the_swap_game_goes_on(services):
    (session,) = [each for each in services.sessions if each.game.rules.mode == "swap"]
    player = ids()[1]["cy"]
    step = await services.sessions.play(session, moves.Swap(3, 5, player=player), 1)
    assert Wording().feedback(step, player.id) == "Congratulations! You solved the secret in 3 steps."


async def test_the_match_goes_on_to_its_standings(services):
    guild_id, players = ids()
    told = []

    async def tell(match_id):
        told.append(match_id)

    lobby, runner = services.features.lobby, services.features.matches
    runner.tell_result = tell
    (session,) = [
        s for s in services.sessions if s.origin.source == "match" and players["ben"].id in s.game.scores
    ]
    await services.sessions.play(
        session, moves.Guess(session.game.round.entry.word, player=players["ben"]), 1
    )
    await runner.close(session.origin.parent_id, cancel=False)
    await services.tasks.finish(30)
    match = await lobby.named(guild_id, "Cup")
    assert [(each.name, each.score) for each in match.standings] == [("class-a", 100), ("class-b", 90)]
    assert set(told) == {match.id}


async def test_the_whole_bot_starts_on_it(copy, caplog):
    async with simcord.run(create_bot(), settle_timeout=60) as env:
        assert len(list(env.bot.services.sessions)) == 6
    env.bot.services.database.close()
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
