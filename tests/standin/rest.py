"""A REST request's way through the stand-in: latency, faults, the token, limits, validation, the log."""

import asyncio
import re
import time
import traceback
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import msgspec
from aiohttp import BodyPartReader, web

from . import validation
from .gateway import Gateway
from .limits import RateLimits, Refusal, too_fast
from .model import Channel, File
from .routes import ROUTES, Call, Malformed, Routes
from .world import World

DROP = 0
"""In place of a status: the connection is cut with no reply."""
HANG = -1
"""In place of a status: the connection stays open, and no reply ever comes."""

_PATTERNS = [
    (name, method, template, re.compile("/api/v10" + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", template)))
    for name, method, template in ROUTES
]
_PATTERNS.append(("download", "GET", "", re.compile("/attachments/(?P<file_id>[0-9]+)/[^/]+")))
# Without Via, discord.py takes a 429 for a ban by Cloudflare. It also wants exactly this content type.
_HEADERS = {"Via": "1.1 google", "Content-Type": "application/json"}


class Request(msgspec.Struct, frozen=True):
    route: str
    method: str
    path: str
    body: Any
    status: int
    at: float


@dataclass
class Fault:
    route: str | None
    status: int
    times: float
    after: bool
    channel: Channel | None
    retry_after: float


class Rest:
    def __init__(self, world: World, gateway: Gateway, *, validate: bool) -> None:
        self.log: list[Request] = []
        self.counts: Counter[str] = Counter()
        self.statuses: Counter[int] = Counter()
        self._faults: list[Fault] = []
        self._world = world
        self._routes = Routes(world, gateway)
        self._limits = RateLimits()
        self._validate = validate and validation.DESCRIPTION.exists()

    def inject(self, fault: Fault) -> Fault:
        names = sorted({name for name, *_ in _PATTERNS})
        if fault.route is not None and fault.route not in names:
            raise ValueError(f"No route is called {fault.route!r}; choose from {names}")
        self._faults.append(fault)
        return fault

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        route, template, path = _find_route(request)
        headers, body, reply = dict(_HEADERS), None, None
        try:
            body, files = await _read(request)
            await self._travel()
            reply = self._answer(request, route, template, Call(path, request.query, body, files), headers)
            status = 204 if reply is None else 200
        except Refusal as refusal:
            status, reply = refusal.status, refusal.body
            headers |= refusal.headers
            if isinstance(refusal, Malformed):
                self._world.violations.append(f"{request.method} {request.path}: {reply['message']}")
        except ConnectionError:  # The bot died halfway through sending.
            status = DROP
        except Exception:
            self._world.violations.append(f"{request.method} {request.path}: {traceback.format_exc()}")
            status, reply = 400, {"code": 0, "message": "The stand-in could not handle this request"}
        self.counts[route] += 1
        self.statuses[status] += 1
        if self._world.history:
            self.log.append(Request(route, request.method, request.path, body, status, time.perf_counter()))
        await self._travel()
        if status == HANG:
            await asyncio.Event().wait()
        if status == DROP:
            if request.transport:
                request.transport.abort()
            return web.Response()
        if isinstance(reply, File):
            return web.Response(body=reply.data)
        if reply is None:
            del headers["Content-Type"]
            return web.Response(status=status, headers=headers)
        return web.Response(status=status, headers=headers, body=msgspec.json.encode(reply))

    async def _travel(self) -> None:
        if self._world.latency:
            await asyncio.sleep(self._world.latency / 2)

    def _answer(
        self, request: web.BaseRequest, route: str, template: str, call: Call, headers: dict[str, str]
    ) -> Any:
        if route == "unknown":
            raise Malformed("the stand-in has no such route")
        if self._validate and template:
            found = list(validation.problems(request.method, template, call.path, call.query, call.body))
            if found:
                raise Malformed("; ".join(found))
        fault = self._next_fault(route, call) if self._faults else None
        if fault and not fault.after:
            raise _refusal(fault)
        if route == "download":
            reply = self._world.files.get(call.path["file_id"])
            if reply is None:
                raise Refusal(404, 0, "404: Not Found")
        else:
            if not template.startswith(("/interactions", "/webhooks")):
                if request.headers.get("Authorization") != f"Bot {self._world.token}":
                    raise Refusal(401, 0, "401: Unauthorized")
                self._limits.admit(
                    route, call.path.get("channel_id", ""), headers, enforce=self._world.limits
                )
            reply = getattr(self._routes, route)(call)
        if fault:
            raise _refusal(fault)
        return reply

    def _next_fault(self, route: str, call: Call) -> Fault | None:
        interaction = self._world.interactions.get(
            call.path.get("interaction_token") or call.path.get("webhook_token", "")
        )
        channel_id = str(interaction.channel.id) if interaction else call.path.get("channel_id")
        for fault in self._faults:
            here = fault.channel is None or str(fault.channel.id) == channel_id
            if fault.times > 0 and fault.route in (None, route) and here:
                fault.times -= 1
                return fault
        return None


def _refusal(fault: Fault) -> Refusal:
    if fault.status == 429:
        return too_fast(fault.retry_after)
    return Refusal(fault.status, {403: 50013, 404: 10003}.get(fault.status, 0), "An injected fault")


def _find_route(request: web.BaseRequest) -> tuple[str, str, dict[str, str]]:
    for name, method, template, pattern in _PATTERNS:
        if method == request.method and (match := pattern.fullmatch(request.rel_url.raw_path)):
            return name, template, {key: unquote(value) for key, value in match.groupdict().items()}
    return "unknown", "", {}


async def _read(request: web.BaseRequest) -> tuple[Any, list[File]]:
    payload, files = b"", []
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        async for part in await request.multipart():
            assert isinstance(part, BodyPartReader)
            data = bytes(await part.read())
            if part.name == "payload_json":
                payload = data
            else:
                files.append(File(part.filename or "", data))
    else:
        payload = await request.read()
    try:
        return msgspec.json.decode(payload) if payload else None, files
    except msgspec.DecodeError as error:
        raise Malformed(str(error)) from None
