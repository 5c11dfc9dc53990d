import asyncio
import os
from contextlib import closing

import psutil
import pytest

from bot.storage.database import parse_url
from bot.storage.locks import LockTaken, lock_for
from tests.hosting.lessons import WORD, Lesson, stored_guesses
from tests.postgres import on_postgres
from tests.standin import BotProcess

pytestmark = pytest.mark.slow


@on_postgres
async def test_two_processes_serve_their_servers_and_one_is_killed(discord, command, database_url):
    discord.shards = 2
    first, second = Lesson(discord, shard=0), Lesson(discord, shard=1)
    env = {"DATABASE_URL": database_url, "SHARD_COUNT": "2"}
    zero, one = (BotProcess(discord, env={**env, "SHARD_IDS": shard}) for shard in "01")
    async with zero, one:
        await asyncio.gather(first.start(), second.start())
        same, other_count = await asyncio.gather(
            command("run", **env, SHARD_IDS="1"),
            command("run", DATABASE_URL=database_url, SHARD_COUNT="3", SHARD_IDS="2"),
        )
        assert (same[0], other_count[0], discord.logins) == (75, 78, 2)
        assert "already running shard 1" in same[1]
        assert "SHARD_COUNT=2" in other_count[1]

        await second.guess("before")
        await one.kill()
        await first.guess("meanwhile")
        await one.start()
        await asyncio.gather(first.win(), second.win())
    assert stored_guesses(database_url) == ["before", "meanwhile", WORD, WORD]
    assert discord.rest.counts["set_commands"] == 1


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
async def test_the_lock_is_taken_again_after_a_restart_unless_someone_was_quicker(discord, cluster):
    lesson = Lesson(discord)
    async with BotProcess(discord, env={"DATABASE_URL": cluster.url}) as bot:
        await lesson.start()
        await asyncio.to_thread(cluster.stop)
        await bot.wait_for_log("Lost the database")
        assert "try again" in (await lesson.guess("lantern")).text
        await asyncio.to_thread(cluster.start)
        await bot.wait_for_log("The database is back")
        await lesson.win()
        assert stored_guesses(cluster.url) == [WORD]

        with closing(lock_for(parse_url(cluster.url), 1, [0])) as rival:
            with pytest.raises(LockTaken):
                await asyncio.to_thread(rival.hold)
            process = psutil.Process(bot._started.pid)
            process.suspend()
            await asyncio.to_thread(cluster.restart)
            rival.hold()
            process.resume()
            assert await bot.wait() == 75
    assert "already running shard 0" in bot.logs
    assert "Traceback" not in bot.logs
