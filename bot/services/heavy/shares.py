"""One heavy job at a time for each user, and only so many for one server and for all.

Every command and button runs as a request. Code that is about to do heavy work calls `take_share`, and the
request keeps that share until it answers. The bot's own work, such as a timer's, is never refused.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.errors import UserError
from bot.language import Phrase

# From here, work on a list or a history is heavy.
MANY_ITEMS = 5000

# A job takes one place, and one more for each megabyte of its file. All DMs count as one server.
_PLACES = 64
_PLACES_A_SERVER = 33
_BYTES_A_PLACE = 1024 * 1024


class TooBusy(UserError):
    """Heavy work was refused before it began."""


@dataclass(eq=False)
class _Request:
    user_id: int
    guild_id: int
    places: int = 0


# By task rather than in a context variable, which the timers and tasks that a request starts would inherit.
_requests: dict[asyncio.Task[object] | None, _Request] = {}
_with_a_share: dict[int, _Request] = {}  # by user


@contextmanager
def request_by(user_id: int, guild_id: int) -> Iterator[None]:
    """Charge the heavy work that the current task does to this user and server."""
    task = asyncio.current_task()
    request = _requests.setdefault(task, _Request(user_id, guild_id))
    try:
        yield
    finally:
        _give_back(request)
        _requests.pop(task, None)


@contextmanager
def own_work() -> Iterator[None]:
    """Charge heavy work to nobody: the bot must finish it whoever set it off, and so may not refuse it."""
    task = asyncio.current_task()
    request = _requests.pop(task, None)
    try:
        yield
    finally:
        if request:
            _requests[task] = request


def take_share(file_bytes: int = 0) -> None:
    """Let the current request do heavy work until it answers, or raise `TooBusy` at once."""
    request = _requests.get(asyncio.current_task())
    if request is None or request.places:
        return
    if request.user_id in _with_a_share:
        raise TooBusy(
            Phrase(
                "I am still working on your last file, list or report. Try this again when that has answered."
            )
        )
    places = 1 + file_bytes // _BYTES_A_PLACE
    others = _with_a_share.values()
    in_server = sum(each.places for each in others if each.guild_id == request.guild_id)
    if places + in_server > _PLACES_A_SERVER or places + sum(each.places for each in others) > _PLACES:
        raise TooBusy(Phrase("I have too many files and reports to work on just now. Try again in a minute."))
    request.places = places
    _with_a_share[request.user_id] = request


def give_back_share() -> None:
    """Free the current request's share.

    Call it before answering: the user's next press can arrive before Discord has confirmed the answer.
    """
    if request := _requests.get(asyncio.current_task()):
        _give_back(request)


def _give_back(request: _Request) -> None:
    if request.places:
        request.places = 0
        del _with_a_share[request.user_id]
