import discord
import pytest

from bot.engine import moves
from bot.services.container import Services
from bot.services.shards import Shards

_HOUR = 60 * 60


class StillClock:
    def __init__(self, at):
        self.now = lambda: at

    def call_later(self, seconds, callback):
        return lambda: None


@pytest.mark.parametrize("away", [_HOUR, -_HOUR])
async def test_time_away_is_made_good_once_however_many_moves_come_first(school, migrated_url, away):
    await school.start("pumpkin\nlantern", seconds=60)
    (before,) = [each.saved for each in school.bot.services.sessions]
    old = school.bot
    await school.env.restart_bot(discord.Client(intents=discord.Intents.none()))
    school.env.bot.services = old.services  # for the fixture to close
    services = Services(migrated_url, StillClock(before.at + away), Shards())
    await services.open()
    (session,) = services.sessions
    for _ in range(2):
        await services.sessions.submit_to_all([session, session], moves.Tick())
    await services.sessions.resume(0)
    await services.wind_down()
    services.database.close()
    assert session.game.round.number == 1
    assert session.game.deadline == pytest.approx(before.game.deadline + away, abs=1)
