import pytest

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
