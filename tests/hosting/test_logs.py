import subprocess
import sys

_NOISY_PROGRAM = """
import logging, os
from bot.config import load_settings
from bot.hosting.logs import start_logging

settings = load_settings()
start_logging(settings)
log, guess = logging.getLogger("bot.test"), os.environ["GUESS"]
log.debug("ours: %s %s", settings.token, settings.database_url)
log.info("POST /api/v10/webhooks/12/replytoken/messages/@original, with s3/cr@t")
for library in ("discord.gateway", "sqlalchemy.engine", "psycopg"):
    logging.getLogger(library).debug(guess)
logging.getLogger("sqlalchemy.engine").info(guess)
try:
    try:
        {}[guess]
    except KeyError as error:
        raise ValueError(f"cannot use {guess}\\nDETAIL: {guess}") from error
except ValueError as error:
    log.exception("Future finished with %r", error)
logging.getLogger("discord.shard").error("Reconnecting", exc_info=OSError("no route"))
"""


def test_logs_keep_the_story_and_lose_the_secrets(monkeypatch):
    monkeypatch.setenv("GUESS", "zebra")
    monkeypatch.setenv("LOG_LEVEL", "DEBUG")
    monkeypatch.setenv("DISCORD_TOKEN", "my.own.token")
    monkeypatch.setenv("DATABASE_URL", "postgresql://me:s3%2Fcr%40t@127.0.0.1/db")
    logs = subprocess.run(
        [sys.executable, "-c", _NOISY_PROGRAM], capture_output=True, text=True, check=True
    ).stderr
    for secret in ("zebra", "my.own.token", "s3", "replytoken"):
        assert secret not in logs
    for kept in ("ours: [hidden]", "KeyError", "ValueError", "line 16", "Reconnecting (OSError: no route)"):
        assert kept in logs
