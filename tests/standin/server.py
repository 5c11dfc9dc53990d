"""The stand-in itself: it listens on loopback, and lets a test shape the world and act as its users."""

import asyncio
from collections.abc import Mapping
from typing import Any, Self

from aiohttp import web
from discord import Intents, Permissions

from .gateway import Gateway
from .interactions import (
    AUTOCOMPLETE,
    COMMAND,
    COMPONENT,
    MODAL_SUBMIT,
    Answer,
    Interaction,
    Said,
    click_data,
    command_data,
    modal_data,
)
from .model import MAX_FILE_SIZE, Channel, Guild, Json, Message, User, snowflake_on_shard
from .rest import Fault, Rest
from .world import World


class StandIn(World):
    def __init__(
        self,
        *,
        shards: int = 1,
        latency: float = 0.0,
        limits: bool = True,
        validate: bool = True,
        history: bool = True,
        content_intent: bool = True,
    ) -> None:
        super().__init__(
            shards=shards, latency=latency, limits=limits, history=history, content_intent=content_intent
        )
        self.gateway = Gateway(self)
        self.rest = Rest(self, self.gateway, validate=validate)
        self._dms: dict[User, Channel] = {}

    async def __aenter__(self) -> Self:
        loop = asyncio.get_running_loop()

        def new_request(*parts: Any) -> web.BaseRequest:
            return web.BaseRequest(*parts[:5], loop, client_max_size=2 * MAX_FILE_SIZE)

        server = web.Server(self._serve, request_factory=new_request, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.5)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.gateway.drop()
        await self._runner.cleanup()
        if self.violations:
            report = "\n".join(["The bot sent requests that Discord would refuse:", *self.violations[:20]])
            if error is None:
                raise AssertionError(report)
            error.add_note(report)

    async def _serve(self, request: web.BaseRequest) -> web.StreamResponse:
        return await (self.gateway if request.path == "/gateway" else self.rest).serve(request)

    @property
    def logins(self) -> int:
        return self.rest.counts["login"]

    @property
    def rate_limited(self) -> int:
        return self.rest.statuses[429]

    def guild(self, name: str = "School", *, shard: int = 0) -> Guild:
        if not 0 <= shard < self.shards:
            raise ValueError(f"There is no shard {shard}: start with StandIn(shards={shard + 1})")
        guild = Guild(snowflake_on_shard(shard, self.shards), name)
        self.guilds[guild.id] = guild
        self._tell("GUILD_CREATE", guild.json(self.bot), guild)
        return guild

    def channel(self, guild: Guild, name: str = "class") -> Channel:
        channel = Channel(name, guild)
        self.channels[channel.id] = guild.channels[channel.id] = channel
        self._tell("CHANNEL_CREATE", channel.json(self.bot), guild)
        return channel

    def member(self, guild: Guild, name: str = "Student", *, teacher: bool = False) -> User:
        """Anyone may act in any server, but is a teacher (has Manage Server) only in `guild`."""
        user = User(name)
        if teacher:
            guild.teachers.add(user)
        return user

    def dm(self, user: User) -> Channel:
        if user not in self._dms:
            channel = self._dms[user] = Channel(user.name, recipient=user)
            self.channels[channel.id] = channel
        return self._dms[user]

    def deny(self, channel: Channel, *permissions: str, tell: bool = True) -> None:
        """Set which of discord.py's permissions the bot lacks in a channel."""
        channel.denied = Permissions(**dict.fromkeys(permissions, True)).value
        if tell and channel.guild:
            self._tell("CHANNEL_UPDATE", channel.json(self.bot), channel.guild)

    def delete_message(self, channel: Channel, message) -> None:
        assert channel.guild, "Only a server has moderators"
        message.deleted = True
        channel.kept.pop(message.id, None)
        ids = {"id": str(message.id), "channel_id": str(channel.id), "guild_id": str(channel.guild.id)}
        self._tell("MESSAGE_DELETE", ids, channel.guild)

    def delete_channel(self, channel: Channel, *, tell: bool = True) -> None:
        assert channel.guild, "DMs cannot be deleted"
        del self.channels[channel.id], channel.guild.channels[channel.id]
        if tell:
            self._tell("CHANNEL_DELETE", channel.json(self.bot), channel.guild)

    def remove_guild(self, guild: Guild, *, tell: bool = True) -> None:
        """Remove the bot from a server."""
        del self.guilds[guild.id]
        if tell:
            self._tell("GUILD_DELETE", {"id": str(guild.id)}, guild)

    def _tell(self, event: str, data: Json, guild: Guild) -> None:
        self.gateway.dispatch(event, data, guild, Intents.guilds.flag)

    def fail(
        self,
        route: str | None,
        status: int = 500,
        *,
        times: float = 1,
        after: bool = False,
        channel: Channel | None = None,
        retry_after: float = 0.1,
    ) -> Fault:
        """Fail the next requests on a route (None for any). Set the result's `times` to 0 to stop."""
        return self.rest.inject(Fault(route, status, times, after, channel, retry_after))

    def say(self, user: User, channel: Channel, text: str) -> Said:
        message = Message(channel, user, text)
        self.gateway.publish(message)
        return Said(message)

    def slash(self, user: User, channel: Channel, command: str, /, **options: object) -> Interaction:
        return self._interact(COMMAND, user, channel, command_data(self, channel, command, options))

    def autocomplete(
        self, user: User, channel: Channel, command: str, focused: str, /, **options: object
    ) -> Interaction:
        data = command_data(self, channel, command, {focused: "", **options}, focused)
        return self._interact(AUTOCOMPLETE, user, channel, data)

    def click(self, user: User, message: Message | None, name: str, *values: str | User) -> Interaction:
        assert message, "That answer had no message"
        return self._interact(
            COMPONENT, user, message.channel, click_data(self, message, name, values), message
        )

    def submit_modal(self, opened: Answer, values: Mapping[str, object]) -> Interaction:
        """Fill in the modal that `opened` showed. A menu or an upload takes a list."""
        assert opened.modal and opened.to, f"That answer was no modal but {opened.text!r}"
        origin = opened.to
        data = modal_data(self, origin.channel, opened.modal, values)
        return self._interact(MODAL_SUBMIT, origin.user, origin.channel, data, origin.source)

    def _interact(
        self, kind: int, user: User, channel: Channel, data: Json, source: Message | None = None
    ) -> Interaction:
        interaction = Interaction(kind, user, channel, source)
        self.remember_interaction(interaction)
        self.gateway.dispatch("INTERACTION_CREATE", interaction.json(self, data), channel.guild)
        return interaction
