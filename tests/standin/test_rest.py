import asyncio
import io

import aiohttp
import discord
import pytest

from tests.standin import DROP, File, StandIn
from tests.standin.validation import DESCRIPTION
from tests.standin.waiting import TIMEOUT

needs_description = pytest.mark.skipif(not DESCRIPTION.exists(), reason="shared/discord-api is absent")


@pytest.fixture
def post(http, channel):
    return lambda where=channel, **body: http(
        "POST", f"channels/{where.id}/messages", {"content": "hi", **body}
    )


async def test_discord_py_sends_edits_and_reacts(standin, channel, student, connect):
    client = await connect()
    seen = client.get_channel(channel.id)
    said = standin.say(student, channel, "guess")
    typed = seen.get_partial_message(said.message.id)
    await typed.add_reaction("❌")
    assert (await said).reaction == "❌"

    sent = await typed.reply(
        embed=discord.Embed(title="Report").add_field(name="Words", value="3"),
        file=discord.File(io.BytesIO(b"a,b"), "résumé.csv"),
        allowed_mentions=discord.AllowedMentions(users=[discord.Object(student.id)]),
    )
    edited = channel.wait_for("Done")
    await sent.edit(content="Done")
    assert (await edited).text == "Done\nReport\nWords\n3"
    assert channel.bot_messages[0].files == [File("résumé.csv", b"a,b")]
    assert await sent.attachments[0].read() == b"a,b"
    assert [guild.id async for guild in client.fetch_guilds()] == [channel.guild.id]


async def test_creates_and_edits_share_five_places_in_each_channel(
    standin, channel, http, post, stopped_clock
):
    replies = [await post() for _ in range(4)]
    replies.append(await http("PATCH", f"channels/{channel.id}/messages/{channel.messages[0].id}", {}))
    assert [reply.headers["X-RateLimit-Remaining"] for reply in replies] == list("43210")
    refused = await post()
    assert refused.status == 429 and "Via" in refused.headers
    assert 0 < (await refused.json())["retry_after"] <= 5.001
    assert (await post(standin.channel(channel.guild))).status == 200
    standin.limits = False
    assert (await post()).status == 200
    assert (standin.rate_limited, len(channel.messages)) == (1, 5)


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr("tests.standin.limits.monotonic", lambda: 0.0)


async def test_one_reaction_each_quarter_second(standin, channel, student, http, stopped_clock):
    path = f"channels/{channel.id}/messages/{standin.say(student, channel, 'x').message.id}/reactions/❌/@me"
    assert (await http("PUT", path)).status == 204
    assert (await (await http("PUT", path)).json())["retry_after"] == 0.251


async def test_fifty_requests_a_second_but_interactions_are_exempt(
    standin, channel, student, http, stopped_clock
):
    replies = [await http("GET", "applications/@me") for _ in range(51)]
    assert [reply.status for reply in replies] == [200] * 50 + [429]
    assert (await replies[-1].json())["global"] is True
    asked = standin.slash(student, channel, "ping")
    assert (await http("POST", f"interactions/{asked.id}/{asked.token}/callback", {"type": 5})).status == 204


@pytest.mark.parametrize("after", [False, True])
async def test_faults_strike_before_or_after_the_effect(standin, channel, post, after):
    standin.fail("create_message", 502, after=after, channel=channel)
    standin.fail("create_message", DROP, after=after, channel=channel)
    assert (await post(standin.channel(channel.guild))).status == 200
    assert (await post()).status == 502
    with pytest.raises(aiohttp.ClientConnectionError):
        await post()
    assert len(channel.messages) == (2 if after else 0)
    assert (await post()).status == 200
    assert [request.status for request in standin.rest.log] == [200, 502, DROP, 200]


@pytest.mark.slow
async def test_discord_py_retries_and_its_nonce_prevents_a_double(standin, channel, post, connect):
    client = await connect()
    standin.fail("create_message", 429, retry_after=0.01)
    standin.fail("create_message", 500, after=True)
    await client.get_channel(channel.id).send("once", nonce="n")
    assert [request.status for request in standin.rest.log[-3:]] == [429, 500, 200]
    await post(content="not enforced", nonce="n")
    assert [message.text for message in channel.messages] == ["once", "not enforced"]


async def test_lost_permissions_and_deleted_channels(standin, channel, post):
    async def outcome(**body):
        reply = await post(**body)
        return reply.status, (await reply.json()).get("code")

    standin.limits = False
    standin.deny(channel, "embed_links")
    assert await outcome() == (200, None)
    assert await outcome(embeds=[{"title": "x"}]) == (403, 50013)
    standin.deny(channel, "send_messages")
    assert await outcome() == (403, 50013)
    standin.deny(channel, "view_channel")
    assert await outcome() == (403, 50001)
    standin.deny(channel)
    assert await outcome() == (200, None)
    standin.remove_guild(channel.guild)
    assert await outcome() == (403, 50001)
    standin.delete_channel(channel)
    assert await outcome() == (404, 10003)


async def test_latency_delays_events_and_requests(standin, channel, student, connect):
    client = await connect()
    standin.latency = 0.2
    said = standin.say(student, channel, "ping")
    await (await client.wait_for("message", timeout=TIMEOUT)).channel.send("pong")
    assert (await said).seconds >= 0.19


BAD_BUTTON = {"type": 1, "components": [{"type": 2, "style": 1, "label": "x", "custom_id": "x" * 101}]}


@pytest.mark.parametrize(
    ("suffix", "body", "complaint"),
    [
        pytest.param("", {"content": "x", "nonce": "n" * 26}, "nonce", marks=needs_description),
        pytest.param("", {"embeds": [{"title": "x" * 257}]}, "embeds[0].title", marks=needs_description),
        pytest.param("", {"components": [BAD_BUTTON]}, "custom_id", marks=needs_description),
        pytest.param("", {"content": "x", "sticker_ids": [1]}, "sticker_ids", marks=needs_description),
        pytest.param("?loud=1", {"content": "x"}, "query parameter loud", marks=needs_description),
        ("", {"content": "x" * 2001}, "2,000"),
        ("", {"embeds": [{"description": "x" * 3001}] * 2}, "6,000"),
        ("", {"content": ""}, "empty"),
        ("/bulk-delete", {}, "no such route"),
    ],
)
async def test_a_bad_request_is_refused_and_recorded(standin, channel, http, suffix, body, complaint):
    assert (await http("POST", f"channels/{channel.id}/messages{suffix}", body)).status == 400
    assert complaint in standin.violations.pop()
    assert not channel.messages


@needs_description
async def test_a_bad_path_is_recorded(standin, http):
    await http("POST", "channels/None/messages", {"content": "x"})
    assert "path channel_id" in standin.violations.pop()


async def test_a_violation_fails_the_test_at_exit():
    with pytest.raises(AssertionError, match="GET /api/v10/nowhere"):
        async with StandIn() as standin, aiohttp.ClientSession() as session:
            await session.get(f"{standin.api_url}/nowhere")


async def test_without_history_nothing_piles_up_and_waiting_still_works(
    standin, channel, student, http, post
):
    standin.history = False
    for _ in range(6000):
        standin.slash(student, channel, "ping")
    said = standin.say(student, channel, "x")
    reaction, posted = asyncio.ensure_future(said), channel.wait_for("hi")
    await http("PUT", f"channels/{channel.id}/messages/{said.message.id}/reactions/❌/@me")
    await post()
    assert ((await reaction).reaction, (await posted).text) == ("❌", "hi")
    assert (channel.messages, standin.rest.log, len(standin.interactions)) == ([], [], 5000)


async def test_without_history_a_deferred_interaction_can_still_be_answered(standin, channel, student, http):
    standin.history = False
    asked = standin.slash(student, channel, "ping")
    await http("POST", f"interactions/{asked.id}/{asked.token}/callback", {"type": 5})
    for _ in range(6000):
        standin.slash(student, channel, "ping")
    await http("PATCH", f"webhooks/{standin.bot.id}/{asked.token}/messages/@original", {"content": "late"})
    assert (await asked).text == "late"
