"""What a user does, as Discord's interaction payloads, and handles for awaiting the bot's answer."""

import asyncio
import time
from collections.abc import Generator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from .model import (
    EVERYONE,
    MAX_FILE_SIZE,
    TEACHER,
    Channel,
    File,
    Json,
    Message,
    User,
    Wanted,
    matcher,
    parts,
    snowflake,
)
from .stalls import stalled_seconds
from .waiting import TIMEOUT, Signal
from .world import World

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
_DEADLINE = 3.0
_MOST_FORGIVEN = 30.0
_OPTION_TYPES = {str: 3, int: 4, bool: 5, User: 6, Channel: 7, float: 10, File: 11}
_ACTION_ROW, _TEXT_INPUT, _LABEL = 1, 4, 18


class Answer(msgspec.Struct, frozen=True):
    """The first thing that the user saw. `text` is as it was then; `message` follows later edits."""

    seconds: float
    text: str = ""
    message: Message | None = None
    modal: Json | None = None
    choices: list[Json] | None = None
    reaction: str | None = None
    to: "Interaction | None" = None

    @property
    def private(self) -> bool:
        return self.message is not None and self.message.private


class _Handle:
    async def answer(self, timeout: float = TIMEOUT) -> Answer:
        raise NotImplementedError

    def __await__(self) -> Generator[Any, None, Answer]:
        return self.answer().__await__()


class Said(_Handle):
    def __init__(self, message: Message) -> None:
        self.message = message

    async def answer(self, timeout: float = TIMEOUT) -> Answer:
        said = self.message
        found: Message = await said.channel.changed.wait(
            lambda other: other.reactions if other.id == said.id else other.author.bot and other.id > said.id,
            timeout,
            f"The bot did not answer {said.content!r}",
            said.channel.kept.values(),
        )
        if found.id != said.id:
            return Answer(found.at - said.at, found.text, found)
        assert found.changed_at
        return Answer(found.changed_at - said.at, reaction=found.reactions[0])


class Interaction(_Handle):
    def __init__(self, kind: int, user: User, channel: Channel, source: Message | None) -> None:
        self.id = snowflake()
        self.token = f"interaction-{self.id}"
        self.kind = kind
        self.user = user
        self.channel = channel
        self.source = source
        self.at = time.perf_counter()
        self._stalled_before = stalled_seconds()
        self.acknowledged_after: float | None = None
        self.original: Message | None = None
        self.messages: list[Message] = []
        self.answered: Answer | None = None
        self._changed = Signal()

    @property
    def age(self) -> float:
        return time.perf_counter() - self.at

    @property
    def time_left(self) -> float:
        """Of Discord's 3 seconds. Time spent waiting for a core is the machine's fault, and is not counted."""
        stalled = min(stalled_seconds() - self._stalled_before, _MOST_FORGIVEN)
        return _DEADLINE + stalled - self.age

    async def acknowledged(self) -> float:
        """The seconds until the bot replied or deferred. A TimeoutError after Discord's deadline."""
        while self.acknowledged_after is None:
            if (left := self.time_left) <= 0:
                raise TimeoutError("The bot did not respond within 3 s")
            with suppress(TimeoutError):
                await self._changed.wait(lambda _: True, left, "")
        return self.acknowledged_after

    async def answer(self, timeout: float = TIMEOUT) -> Answer:
        if timeout > self.time_left:
            await self.acknowledged()
        await self._changed.wait(lambda _: self.answered, timeout, "The bot did not answer in time", [None])
        assert self.answered
        return self.answered

    def wait_for(self, wanted: Wanted, *, timeout: float = TIMEOUT) -> asyncio.Future[Message]:
        """The first matching reply, follow-up or edit, private or not."""
        matches = matcher(wanted)
        failure = f"The bot replied with nothing like {wanted!r}"
        return self._changed.wait(
            lambda message: message and matches(message), timeout, failure, self.messages
        )

    def acknowledge(self) -> None:
        self.acknowledged_after = self.age
        self._changed.fire()

    def show(self, message: Message | None = None, **other: Any) -> None:
        if message and message not in self.messages:
            self.messages.append(message)
        if self.answered is None:
            self.answered = Answer(self.age, message.text if message else "", message, to=self, **other)
        self._changed.fire(message)

    def json(self, world: World, data: Json) -> Json:
        guild = self.channel.guild
        payload: Json = {
            "id": str(self.id),
            "application_id": str(world.bot.id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": data,
            "channel_id": str(self.channel.id),
            "channel": self.channel.json(world.bot),
            "app_permissions": str(EVERYONE & ~self.channel.denied),
            "attachment_size_limit": MAX_FILE_SIZE,
            "authorizing_integration_owners": {"0": str(guild.id if guild else 0)},
            "context": 0 if guild else 1,
            "locale": self.user.locale,
        }
        if guild:
            permissions = str(TEACHER if self.user in guild.teachers else EVERYONE)
            payload["guild_id"] = str(guild.id)
            payload["member"] = {
                **guild.member_json(self.user),
                "user": self.user.json,
                "permissions": permissions,
            }
        else:
            payload["user"] = self.user.json
        if self.source:
            payload["message"] = self.source.json()
        return payload


def command_data(world: World, channel: Channel, command: str, values: Json, focused: str = "") -> Json:
    name, *subcommands = command.split()
    declared = _declared_options(world, command, values, complete=not focused)
    resolved: Json = {}
    options = []
    for key, value in values.items():
        kind = declared[key]["type"] if declared else _OPTION_TYPES[type(value)]
        option = {"name": key, "type": kind, "value": _resolve(world, channel, value, resolved)}
        options.append({**option, "focused": True} if key == focused else option)
    for depth, subcommand in enumerate(reversed(subcommands)):
        options = [{"name": subcommand, "type": 2 if depth else 1, "options": options}]
    return {"id": str(world.bot.id), "name": name, "type": 1, "options": options, "resolved": resolved}


def _declared_options(world: World, command: str, values: Json, *, complete: bool) -> Json:
    """Once the bot has registered its commands, refuse what Discord's app would not let a user send."""
    if not world.commands:
        return {}
    level = world.commands
    for word in command.split():
        found = next((entry for entry in level if entry["name"] == word), None)
        if found is None:
            raise ValueError(f"The bot has not registered /{command}")
        level = found.get("options") or []
    declared = {option["name"]: option for option in level}
    required = {name for name, option in declared.items() if complete and option.get("required")}
    if not required <= values.keys() <= declared.keys():
        raise ValueError(
            f"/{command} takes {list(declared)} and needs {sorted(required)}, not {list(values)}"
        )
    return declared


def _resolve(world: World, channel: Channel, value: object, resolved: Json) -> object:
    if isinstance(value, File):
        table, entry = "attachments", world.host(value)
    elif isinstance(value, Channel):
        table, entry = "channels", {**value.json(world.bot), "permissions": str(EVERYONE)}
    elif isinstance(value, User):
        table, entry = "users", value.json
        if channel.guild:
            resolved.setdefault("members", {})[entry["id"]] = channel.guild.member_json(value)
    else:
        return value
    resolved.setdefault(table, {})[entry["id"]] = entry
    return entry["id"]


def click_data(world: World, message: Message, name: str, values: tuple[str | User, ...]) -> Json:
    usable = [part for part in parts(message.components) if "custom_id" in part and not part.get("disabled")]
    for part in usable:
        if name in (part["custom_id"], part.get("label"), part.get("placeholder")):
            data = {"custom_id": part["custom_id"], "component_type": part["type"]}
            resolved: Json = {}
            if values:
                data["values"] = [_resolve(world, message.channel, each, resolved) for each in values]
            return {**data, "resolved": resolved} if resolved else data
    raise ValueError(
        f"Nothing called {name!r} among {[part.get('label') or part['custom_id'] for part in usable]}"
    )


def modal_data(world: World, channel: Channel, modal: Json, values: Mapping[str, Any]) -> Json:
    unused, resolved = dict(values), dict[str, Any]()

    def fill(part: Json, label: str | None = None) -> Json:
        kind = part["type"]
        if kind == _ACTION_ROW:
            return {"type": kind, "components": [fill(child) for child in part["components"]]}
        if kind == _LABEL:
            return {"type": kind, "component": fill(part["component"], part["label"])}
        if "custom_id" not in part:
            return {"type": kind}
        name = part["custom_id"] if part["custom_id"] in unused else label or part.get("label", "")
        value = unused.pop(name, (part.get("value") or "") if kind == _TEXT_INPUT else [])
        if isinstance(value, list):
            chosen = [_resolve(world, channel, entry, resolved) for entry in value]
            return {"type": kind, "custom_id": part["custom_id"], "values": chosen}
        return {"type": kind, "custom_id": part["custom_id"], "value": value}

    components = [fill(part) for part in modal["components"]]
    if unused:
        raise ValueError(f"The modal has no field called {list(unused)}")
    return {"custom_id": modal["custom_id"], "components": components, "resolved": resolved}
