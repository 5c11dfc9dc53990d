import asyncio

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.hosting.doctor import doctor
from tests.standin import BotProcess, StandIn


@pytest.fixture
async def discord():
    async with StandIn(limits=False) as server:
        yield server


@pytest.fixture
def command(discord):
    """Runs `scramble-bot` to its end, and gives its exit code and all that it printed."""

    async def run(*arguments, stdin="", **env):
        process = BotProcess(discord, "-m", "bot", *map(str, arguments), env=env, stdin=stdin, wait=False)
        async with process:
            code = await process.wait()
        assert "Traceback" not in process.logs, process.logs
        assert discord.token not in process.logs
        return code, process.logs

    return run


@pytest.fixture
def examine(discord, monkeypatch, capsys):
    """Runs `doctor` in this process, and gives what it printed."""
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)

    async def run(channel=None, **env):
        for name, value in {
            "DISCORD_TOKEN": discord.token,
            **env,
            "DISCORD_API_URL": discord.api_url,
        }.items():
            monkeypatch.setenv(name, value)
        healthy = await asyncio.to_thread(doctor, channel)
        output = capsys.readouterr().out
        assert healthy == ("FAULT" not in output)
        return output

    return run
