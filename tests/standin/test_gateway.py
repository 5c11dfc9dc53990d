import asyncio
import functools

import aiohttp
import discord
import pytest
from discord.ext import commands

from tests.standin.waiting import TIMEOUT


async def heard(standin, client):
    await standin.gateway.caught_up()
    return [message.content for message in client.cached_messages]


async def test_the_bot_sees_its_permissions_change_and_things_go(standin, channel, connect):
    client = await connect()
    seen = client.get_channel(channel.id)
    assert seen.permissions_for(seen.guild.me).embed_links
    standin.deny(channel, "embed_links")
    await standin.gateway.caught_up()
    permissions = seen.permissions_for(seen.guild.me)
    assert permissions.send_messages and not permissions.embed_links

    later = standin.channel(standin.guild())
    standin.delete_channel(channel)
    await standin.gateway.caught_up()
    assert [c.id for c in client.get_all_channels()] == [later.id]
    standin.remove_guild(later.guild)
    await standin.gateway.caught_up()
    assert [guild.id for guild in client.guilds] == [channel.guild.id]


async def test_without_the_intent_only_dms_and_mentions_have_text(standin, channel, student, connect):
    client = await connect(content=False)
    standin.say(student, channel, "hidden")
    standin.say(student, channel, f"{standin.bot.mention} hello")
    standin.say(student, standin.dm(student), "direct")
    assert await heard(standin, client) == ["", f"{standin.bot.mention} hello", "direct"]


async def test_an_unapproved_intent_is_refused(standin, connect):
    standin.content_intent = False
    client = await connect(wait=False)
    assert not client.application_flags.gateway_message_content_limited
    with pytest.raises(discord.PrivilegedIntentsRequired):
        await asyncio.wait_for(client.connection, TIMEOUT)
    assert (standin.logins, standin.gateway.identifies) == (1, 1)


async def test_a_bad_token_is_refused_by_rest_and_by_the_gateway(standin):
    async with discord.Client(intents=discord.Intents.none()) as client:
        with pytest.raises(discord.LoginFailure):
            await client.login("wrong")
    async with aiohttp.ClientSession() as session, session.ws_connect(standin.gateway_url) as socket:
        assert (await socket.receive_json())["op"] == 10
        await socket.send_json({"op": 1, "d": None})
        assert (await socket.receive_json())["op"] == 11
        await socket.send_json({"op": 2, "d": {"token": "wrong", "intents": 0}})
        assert (await socket.receive()).data == 4004


@pytest.mark.parametrize("kind", [commands.Bot, commands.AutoShardedBot])
async def test_reconnects_come_back_here_and_only_a_resume_replays(standin, channel, student, connect, kind):
    gateway, say = standin.gateway, functools.partial(standin.say, student, channel)
    say("before the bot")
    client = await connect(kind, command_prefix="!")
    say("one")
    assert await heard(standin, client) == ["one"]
    gateway.drop()
    say("two")
    await gateway.wait_until(lambda: gateway.resumes == 1)
    await gateway.close(4000)
    say("three")
    await gateway.wait_until(lambda: gateway.resumes == 2)
    assert await heard(standin, client) == ["one", "two", "three"]
    assert gateway.identifies == 1

    gateway.drop(resumable=False)
    say("lost")
    await gateway.wait_until(lambda: gateway.identifies == 2)
    say("four")
    texts = await heard(standin, client)
    assert texts[-1] == "four" and "lost" not in texts


async def test_a_fatal_close_code_reaches_the_bot(standin, connect):
    client = await connect()
    await standin.gateway.close(4004)
    with pytest.raises(discord.ConnectionClosed, match="4004"):
        await asyncio.wait_for(client.connection, TIMEOUT)


async def test_each_shard_gets_its_own_servers_and_shard_0_the_dms(standin, connect):
    standin.shards = 2
    channels = [standin.channel(standin.guild(shard=shard)) for shard in (0, 1)]
    clients = [await connect(discord.AutoShardedClient, shard_count=2, shard_ids=[n]) for n in (0, 1)]
    student = standin.member(channels[0].guild)
    for text, place in zip(["zero", "one", "dm"], [*channels, standin.dm(student)], strict=True):
        standin.say(student, place, text)
    assert [await heard(standin, client) for client in clients] == [["zero", "dm"], ["one"]]
    assert [[guild.shard_id for guild in client.guilds] for client in clients] == [[0], [1]]


async def test_a_huge_server_arrives_whole_and_ids_rise_with_the_clock(standin, connect):
    guild = standin.guild()
    ids = [standin.channel(guild, f"{n * 2654435761:x}").id for n in range(10_000)]
    client = await connect()
    assert ids == sorted(set(ids)) == sorted(channel.id for channel in client.get_all_channels())
    assert abs(discord.utils.utcnow() - discord.utils.snowflake_time(ids[-1])).total_seconds() < 60
