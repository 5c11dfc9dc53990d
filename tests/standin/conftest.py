import asyncio
import contextlib

import aiohttp
import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.discord_internals import discover_gateway, use_api
from tests.standin import StandIn
from tests.standin.waiting import TIMEOUT


@pytest.fixture
def restore_addresses(monkeypatch):
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)


@pytest.fixture
async def standin(restore_addresses):
    async with StandIn() as server:
        use_api(server.api_url)
        yield server


@pytest.fixture
def channel(standin):
    return standin.channel(standin.guild())


@pytest.fixture
def student(standin, channel):
    return standin.member(channel.guild)


@pytest.fixture
async def http(standin):
    """Plain requests, which discord.py would hold back or retry."""
    headers = {"Authorization": f"Bot {standin.token}"}
    async with aiohttp.ClientSession(f"{standin.api_url}/", headers=headers) as session:

        async def request(method, path, body=None):
            async with session.request(method, path, json=body) as response:
                await response.read()
                return response

        yield request


@pytest.fixture
async def connect(standin):
    """Connects a real discord.py client in this process. Its `connection` is the task that runs it."""
    clients = []

    async def no_pause(*_, **__):
        """discord.py otherwise sleeps 5 s before each identify but the first."""

    async def start(kind=discord.Client, *, content=True, wait=True, **options):
        intents = discord.Intents(guilds=True, messages=True, message_content=content)
        patient = type("Client", (kind,), {"before_identify_hook": no_pause})
        client = patient(intents=intents, guild_ready_timeout=0.02, **options)
        await client.login(standin.token)
        await discover_gateway(client)
        client.connection = asyncio.create_task(client.connect())
        clients.append(client)
        if wait:
            await asyncio.wait_for(client.wait_until_ready(), TIMEOUT)
        return client

    yield start
    for client in clients:
        await client.close()
        client.connection.cancel()
        with contextlib.suppress(asyncio.CancelledError, discord.DiscordException):
            await client.connection
