"""A running bot leaves its heaviest libraries unloaded."""

import pytest

from tests.hosting.lessons import Lesson
from tests.standin import BotProcess

_UNUSED = {"alembic", "chardet", "docx", "prometheus_client", "pydantic", "psycopg"}


@pytest.mark.slow
async def test_a_first_start_and_a_game_import_none_of_them(discord):
    lesson = Lesson(discord)
    async with BotProcess(discord, "-X", "importtime", "-m", "bot", "run") as bot:
        await lesson.start()
        await lesson.win()
    imported = {line.rpartition("|")[2].strip() for line in bot.logs.splitlines()}
    assert {"discord", "PIL"} <= imported
    assert imported & _UNUSED == set()
