"""Logs that hold no token, password or guess."""

import logging
import re
import traceback
from collections.abc import Iterable, Iterator
from urllib.parse import quote

import aiohttp
import discord

from bot.config import Settings
from bot.discord_internals import RECONNECT_LOGGER
from bot.network import proxy_for
from bot.storage.database import parse_url

_HIDDEN = "[hidden]"
_TOKEN_IN_PATH = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s?'\"]+")
# These errors are about code or the network. Any other may quote a value, such as a player's guess.
_SAFE_TO_QUOTE = (
    AttributeError,
    ImportError,
    IndexError,
    NameError,
    OSError,
    RuntimeError,
    TypeError,
    aiohttp.ClientError,
    discord.ConnectionClosed,
    discord.HTTPException,
)


class _RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        spellings = {spelling for secret in secrets for spelling in (secret, quote(secret, safe=""))}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if error and record.name == RECONNECT_LOGGER:
            # A lost connection is tried again, and its traceback would tell a host nothing.
            brief = {"exc_info": None, "exc_text": None, "args": None}
            message = f"{record.getMessage()} ({traceback.format_exception_only(error)[0].strip()})"
            record = logging.makeLogRecord({**record.__dict__, **brief, "msg": message})
        text = super().format(record)
        for each in _chain(error, set()):
            if not isinstance(each, _SAFE_TO_QUOTE) and str(each):
                text = text.replace(repr(each), type(each).__name__).replace(f": {each}", f": {_HIDDEN}")
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return _TOKEN_IN_PATH.sub(rf"\1{_HIDDEN}", text)


def _chain(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    if error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        for inner in (error.__cause__, error.__context__, *members):
            yield from _chain(inner, seen)


def start_logging(settings: Settings) -> None:
    url = parse_url(settings.database_url)
    secrets = [settings.token, url.password, *url.normalized_query.get("password", ())]
    if proxy := proxy_for(settings):
        secrets += [proxy.password, proxy.raw_password]
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(filter(None, secrets)))
    level = logging.getLevelNamesMapping()[settings.log_level]
    # Libraries stay quiet at any level: below these, they log whole messages, queries and reply tokens.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    logging.getLogger("discord").setLevel(logging.INFO if level == logging.DEBUG else logging.NOTSET)
    for ours in ("bot", "cogs"):
        logging.getLogger(ours).setLevel(level)
    logging.captureWarnings(True)
