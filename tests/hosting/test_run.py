import asyncio
import os
import signal
import socket
import sqlite3
from contextlib import closing

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.storage.database import parse_url
from tests.hosting.lessons import WORD, Lesson, stored_guesses, until
from tests.postgres import free_port, on_postgres
from tests.standin import BotProcess

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows cannot send these signals")


async def _get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await response.text()


async def _health_becomes(port, status, text=""):
    async def probe():
        got, body = await _get(port, "/health")
        return got == status and text in body

    await until(probe)


@pytest.mark.parametrize(
    ("env", "advice", "logins"),
    [
        ({"DISCORD_TOKEN": None}, "scramble-bot setup", 0),
        ({"DISCORD_TOKEN": "“pasted token”"}, "Reset Token", 0),
        ({"DISCORD_TOKEN": "some.other.token"}, "Reset Token", 1),
        ({"CHAT_GUESSES": "on"}, "turn on Message Content Intent", 1),
        ({"SHARD_IDS": "0"}, "needs SHARD_COUNT", 0),
        ({"DATABASE_URL": "postgresql://me:pass@word@127.0.0.1/db"}, "%40", 0),
    ],
)
async def test_what_no_restart_would_mend_exits_with_78(discord, command, env, advice, logins):
    discord.content_intent = False
    code, output = await command("run", **env)
    assert (code, discord.logins) == (78, logins)
    assert advice in output
    assert discord.gateway.identifies <= logins


async def test_a_file_that_is_no_database_is_left_alone(command, tmp_path):
    (tmp_path / "notes.txt").write_text("my notes\n" * 99)
    code, output = await command("run", DATABASE_URL=f"sqlite:///{tmp_path / 'notes.txt'}")
    assert code == 78
    assert "not a database" in output
    assert (tmp_path / "notes.txt").read_text() == "my notes\n" * 99


async def test_a_busy_metrics_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, output = await command("run", METRICS_PORT=str(taken.getsockname()[1]))
    assert code == 78
    assert "METRICS_PORT" in output


async def test_an_unreachable_discord_exits_with_69(discord, command):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        discord.origin = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        code, output = await command("run")
    assert code == 69
    assert "Cannot reach Discord" in output


@on_postgres
async def test_an_unreachable_database_exits_with_69_before_any_login(discord, command, database_url):
    url = parse_url(database_url).set(database="scramble_absent")
    url = url.set(password=url.password or "hunter2")
    code, output = await command("run", DATABASE_URL=url.render_as_string(False))
    assert (code, discord.logins) == (69, 0)
    assert "DATABASE_URL" in output
    assert "hunter2" not in output


@pytest.mark.parametrize(("close_code", "advice"), [(4004, "Reset Token"), (4011, "Raise SHARD_COUNT")])
async def test_a_fatal_close_ends_the_bot(discord, close_code, advice):
    async with BotProcess(discord) as bot:
        await discord.gateway.close(close_code)
        assert await bot.wait() == 78
    assert advice in bot.logs
    assert "Traceback" not in bot.logs
    assert (discord.logins, discord.gateway.identifies) == (1, 1)


@posix_only
async def test_a_bot_in_no_server_gives_its_link_and_stops_at_ctrl_c(discord):
    discord.content_intent = False
    async with BotProcess(discord) as bot:
        await bot.wait_for_log(f"oauth2/authorize?client_id={discord.bot.id}")
        bot._started.send_signal(signal.SIGINT)
        assert await bot.wait() == 0
    assert "Typed guesses are not read (Message Content Intent is off)" in bot.logs
    assert "voice" not in bot.logs
    assert "Traceback" not in bot.logs


@posix_only
async def test_moves_in_hand_are_stored_and_answered_at_sigterm_and_never_logged(discord, database_url):
    lesson = Lesson(discord)
    words = sorted(f"zebra{letter}" for letter in "abcdefghij")
    async with BotProcess(discord, env={"DATABASE_URL": database_url, "LOG_LEVEL": "DEBUG"}) as bot:
        await lesson.start()
        # Slow enough that discord.py is still waiting to try these replies again when the signal comes.
        discord.fail("callback", 500, times=len(words))
        guesses = [lesson.guess(word) for word in words]
        await discord.gateway.caught_up()
        assert await bot.terminate() == 0
        await asyncio.gather(*(guess.answer() for guess in guesses))
        assert stored_guesses(database_url) == words
        await bot.start()
        await lesson.win()
    for secret in (discord.token, "zebra", WORD, "Traceback", *(guess.token for guess in guesses)):
        assert secret not in bot.logs


@pytest.mark.parametrize("backend", ["sqlite"])
async def test_metrics_health_and_a_second_process(discord, command, database_url):
    lesson, port = Lesson(discord), free_port()
    async with BotProcess(discord, env={"DATABASE_URL": database_url, "METRICS_PORT": str(port)}):
        code, output = await command("run", DATABASE_URL=database_url)
        assert (code, discord.logins) == (75, 1)
        assert "already running" in output

        await lesson.start()
        await lesson.guess("lantern")
        await _health_becomes(port, 200)
        with closing(sqlite3.connect(parse_url(database_url).database)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert "try again" in (await lesson.guess("spider")).text
            await _health_becomes(port, 503, '"database": "down"')
        await _health_becomes(port, 200)

        families = text_string_to_metric_families((await _get(port, "/metrics"))[1])
        figures = {sample.name: sample.value for family in families for sample in family.samples}
        assert figures["scramble_games_running"] == figures["scramble_moves_total"] == 1
        assert figures["scramble_commits_total"] >= 1 <= figures["scramble_failed_commits_total"]
        assert (figures["scramble_announcements_owed"], figures["scramble_gateway_up"]) == (0, 1)
        assert "scramble_gateway_latency_seconds" in figures

        discord.latency = 20
        discord.gateway.drop()
        await _health_becomes(port, 503, '"gateway": "down"')
