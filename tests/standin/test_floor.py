import pytest

from benchmarks.floor import ANSWER, PUZZLE, WIN, WRONG
from tests.standin import BotProcess

pytestmark = pytest.mark.slow


def floor(standin, **options):
    return BotProcess(standin, "-m", "benchmarks.floor", **options)


async def test_the_floor_announces_only_wins(standin, channel, student):
    async with floor(standin):
        assert (await standin.slash(student, channel, "scramble start")).text == PUZZLE
        reply = await standin.slash(student, channel, "scramble guess", word="bat")
        assert (reply.text, reply.private) == (WRONG, True)
        standin.say(student, standin.channel(channel.guild), ANSWER)
        for _ in range(30):
            standin.say(student, channel, "bat")
        assert (await standin.say(student, channel, ANSWER)).text == f"Student {WIN}"
    assert (standin.rest.counts["create_message"], standin.rate_limited) == (1, 0)


async def test_a_killed_shard_restarts_while_the_other_plays_on(standin):
    standin.shards = 2
    here, there = (standin.channel(standin.guild(shard=shard)) for shard in (0, 1))
    student = standin.member(here.guild)
    first, second = (floor(standin, env={"SHARD_COUNT": "2", "SHARD_IDS": n}) for n in "01")
    async with first, second:
        assert second.cpu_seconds > 0 and second.rss_bytes > 10_000_000
        assert await second.kill() != 0
        lost = standin.slash(student, there, "scramble start")
        assert (await standin.slash(student, here, "scramble start")).text == PUZZLE
        await second.start()
        assert (await standin.slash(student, there, "scramble start")).text == PUZZLE
        assert lost.acknowledged_after is None and len(there.messages) == 1
        await first.wait_for_log("connected to Gateway")
        await first.terminate()
        assert not first.running
    assert standin.gateway.identifies == 3


async def test_a_bot_that_dies_while_starting_is_reported_with_its_logs(standin):
    with pytest.raises(RuntimeError, match="exited with 1") as caught:
        async with floor(standin, env={"DISCORD_TOKEN": "wrong"}):
            pass
    assert "LoginFailure" in caught.value.__notes__[0]


async def test_a_command_gets_its_input_and_always_the_stand_ins_address(standin):
    script = "import os; print(input(), os.environ['DISCORD_API_URL'], os.getenv('DISCORD_TOKEN')); exit(3)"
    env = {"DISCORD_TOKEN": None, "DISCORD_API_URL": None}
    async with BotProcess(standin, "-c", script, stdin="typed\n", env=env, wait=False) as command:
        assert await command.wait() == 3
    assert command.logs.split() == ["typed", standin.api_url, "None"]
