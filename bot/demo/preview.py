"""simcord's browser preview, extended to follow the real clock and to switch between channels.

The preview shows one channel at a fixed time, and has no public way to do more.
Every use of its private names is in this file, and holds for the pinned version.
"""

import asyncio
import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any, ClassVar

import discord
import simcord
import tzlocal
from aiohttp import web
from simcord.preview import Preview
from simcord.preview._action_plans import _find_scoped_component
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.demo.school import School, Seat

_log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_BUTTON = (discord.ComponentType.button.value,)
_OWN_FILES = {"/demo.css": "text/css"} | dict.fromkeys(
    ("/demo.js", "/seat.js", "/typing.js"), "application/javascript"
)
_OWN_HEAD = '<link rel="stylesheet" href="/demo.css"><script type="module" src="/demo.js"></script></head>'


def set_name_and_date(env: simcord.Env) -> None:
    """Name the bot and set the clock to today. Call it before the bot starts, so that no timer fires."""
    env.backend.bot_user.name = "Scramble"
    env.backend.advance_clock(_seconds_behind(env))


def _seconds_behind(env: simcord.Env) -> float:
    return (datetime.now(UTC) - env.now()).total_seconds()


class _Server(PreviewServer):
    """Adds the demo's style and scripts, and the preview's key, to the page."""

    _STATIC_FILES: ClassVar[dict[str, str]] = PreviewServer._STATIC_FILES | {
        path: path.removeprefix("/") for path in _OWN_FILES
    }

    async def _static(self, request: web.Request) -> web.Response:
        if kind := _OWN_FILES.get(request.path):
            text = files("bot.demo").joinpath(self._STATIC_FILES[request.path]).read_text("utf-8")
            return web.Response(text=text, content_type=kind, headers=self._SECURITY_HEADERS)
        response: web.Response = await super()._static(request)
        if request.path == "/" and response.text:
            response.text = response.text.replace("</head>", self._key_for(request) + _OWN_HEAD)
        return response

    def _key_for(self, request: web.Request) -> str:
        """The key that the bare address lacks, unless another site is asking.

        The preview has already refused any other host's name, and it forbids frames.
        """
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            return ""
        return f'<meta name="demo-key" content="{self.preview.capability}">'


class LivePreview(Preview):
    """The demo's web page. Each browser tab picks a seat in the menu of viewers, and shows its channel."""

    # A browser freezes a tab that is out of sight, and it should still work afterwards.
    _PAGE_LEASE_SECONDS = 24 * 60 * 60.0

    def __init__(self, school: School, port: int) -> None:
        super().__init__(
            school.env,
            school.seats[0].channel,
            tuple({seat.person.id: seat.person for seat in school.seats}.values()),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-GB",
            timezone=tzlocal.get_localzone_name() or "UTC",
            presentation_time=None,
            assets=None,
            port=port,
        )
        # In an embed the preview leaves `-#` and `<#id>` as text. Discord draws them as in a message.
        for part in ("embed_description", "embed_field_value"):
            _FIELD_POLICIES[part] = _FIELD_POLICIES["message"]
        self._server = _Server(self, port)
        self._school = school
        # simcord refuses an operation that overlaps another, so the clock and the players queue.
        self._turn = asyncio.Lock()
        self._events_drawn: dict[str, int] = {}

    async def keep_time(self, *, until: threading.Event) -> None:
        """Keep the simulated clock in step with the real one. After a slow action, it catches up."""
        while not until.is_set() and not self._closed:
            async with self._turn:
                try:
                    await self.env.advance_time(max(0.0, _seconds_behind(self.env)))
                except TimeoutError:
                    _log.warning("The bot is still busy, so the demo's clock is running late")
            await asyncio.sleep(_TICK_SECONDS)

    def _seat_named(self, seat_id: object) -> Seat:
        for seat in self._school.seats:
            if seat.id == seat_id:
                return seat
        raise simcord.SetupError("unknown seat")

    def _seat_at(self, page: _Page) -> Seat:
        return next(
            seat
            for seat in self._school.seats
            if (seat.person.id, seat.channel.id) == (page.viewer.id, page.channel_id)
        )

    def _open_page(self, viewer_id: Any = None, target_id: Any = None) -> _Page:
        seat = self._school.seats[0] if viewer_id is None else self._seat_named(viewer_id)
        # Another tab's action may be under way in the other channel.
        busy_in, self.channel = self.channel, seat.channel
        try:
            newest = self._initial_target(seat.person, seat.channel.id)
            return super()._open_page(seat.person.id, target_id or newest)
        finally:
            self.channel = busy_in

    async def _action(self, context_id: str | None, body: Any) -> dict[str, Any]:
        async with self._turn:
            page = self._get_page(context_id)
            self.channel = self._seat_at(page).channel
            if isinstance(body, dict):
                await self._school.make_way_for(self._name_of(page, body), self.channel)
                # As in Discord, a click counts even if the channel has moved on since it was drawn.
                body = body | {"published_revision": page.revision}
            return await super()._action(context_id, body)

    def _name_of(self, page: _Page, action: Mapping[str, Any]) -> str:
        """The command that an action runs, or the id of the button that it presses. Otherwise empty."""
        # The preview words its own complaint about an action that makes no sense.
        with suppress(simcord.SetupError, KeyError, TypeError, ValueError):
            if action["kind"] == "run_command":
                return " ".join(action["path"])
            if action["kind"] == "click":
                message = self._target_message(page, int(action["target_id"]))
                return str(_find_scoped_component(message, action["control_key"], types=_BUTTON)["custom_id"])
        return ""

    def _prepare_action(self, page: _Page, kind: str, body: Mapping[str, Any]) -> Any:
        if kind != "viewer":
            return super()._prepare_action(page, kind, body)
        seat = self._seat_named(body.get("viewer_id"))
        page.channel_id = seat.channel.id
        return super()._prepare_action(page, kind, {**body, "viewer_id": seat.person.id})

    def _publish(self, page: _Page, *, reason: Any = "action") -> None:
        self._advance_presentation_time()
        self._events_drawn[page.id] = len(self.env.backend.transcript)
        super()._publish(page, reason=reason)

    def _page_payload(self, page: _Page) -> dict[str, Any]:
        """A tab asks for this twice a second. It is drawn again only when something has happened."""
        if page.status == "stale" or self._events_drawn[page.id] != len(self.env.backend.transcript):
            self._publish(page, reason="refresh")
        payload = super()._page_payload(page)
        people = {person["id"]: person for person in payload["viewers"]}
        payload["viewers"] = [
            people[str(seat.person.id)] | {"id": seat.id, "name": seat.name} for seat in self._school.seats
        ]
        payload["viewerId"] = self._seat_at(page).id
        return payload
