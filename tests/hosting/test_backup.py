import asyncio
import itertools
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.errors import UserError
from bot.hosting.backup import backup, restore
from bot.storage.database import connect_as_is, parse_url
from tests.hosting.lessons import WORDS, Lesson, stored_guesses
from tests.standin import BotProcess
from tests.storage.rows import contents

pytestmark = pytest.mark.slow


def _contents(url):
    with connect_as_is(parse_url(url)) as connection:
        return contents(connection)


async def test_a_restore_shows_its_upgrade_and_a_backup_spares_a_word_list(command, database_url, tmp_path):
    released = Path(__file__).parents[1] / "releases" / "0001.db"
    code, output = await command("restore", released, DATABASE_URL=database_url)
    assert (code, "Upgrading: step 3 of" in output) == (0, True)
    (words := tmp_path / "words.txt").write_text("pumpkin\n")
    code, output = await command("backup", words, DATABASE_URL=database_url)
    assert (code, words.read_text(), "--replace" in output) == (1, "pumpkin\n", True)
    assert (await command("backup", words, "--replace", DATABASE_URL=database_url))[0] == 0


@pytest.mark.parametrize(
    ("source", "target"), [("sqlite", "sqlite"), ("sqlite", "postgresql"), ("postgresql", "postgresql")]
)
async def test_a_backup_under_load_restores_and_games_go_on(
    discord, command, new_database, tmp_path, source, target
):
    old, new, file = new_database(source), new_database(target), tmp_path / "backup.db"
    won, busy = Lesson(discord), Lesson(discord)
    answered = []

    async def keep_guessing():
        for number in itertools.count():
            await busy.guess(word := f"guess{number:05}")
            answered.append(word)
            await asyncio.sleep(0.01)

    async with BotProcess(discord, env={"DATABASE_URL": old}) as bot:
        preview = await discord.slash(won.teacher, won.channel, "wordlist upload", name="autumn", file=WORDS)
        await discord.click(won.teacher, preview.message, "Save")
        await asyncio.gather(won.start(), busy.start())
        await won.win()
        load = asyncio.create_task(keep_guessing())
        assert (await command("backup", file, DATABASE_URL=old))[0] == 0
        load.cancel()
        await bot.kill()

        assert (await command("restore", file, DATABASE_URL=new))[0] == 0
        before, after = _contents(old), _contents(new)
        assert after == _contents(f"sqlite:///{file}")
        for table in ("word_lists", "decks", "totals", "games"):
            assert after[table] == before[table] != []
        # The busy class added rows after the copy was made.
        assert next(row for row in before["results"] if row["solved"]) in after["results"]
        assert all(row in before["results"] for row in after["results"])
        kept = [word for word in stored_guesses(new) if word.startswith("guess")]
        assert kept == [f"guess{number:05}" for number in range(len(kept))] != []
        assert len(kept) <= len(answered) + 1

        bot.env["DATABASE_URL"] = new
        await bot.start()
        await busy.win()


def test_a_backup_spares_another_databases_backup_that_has_lists_but_no_games(tmp_path, monkeypatch):
    releases, file = Path(__file__).parents[1] / "releases", tmp_path / "summer.db"
    monkeypatch.setattr("os.umask", lambda _: 0)
    restore(releases / "0009.db")
    with closing(sqlite3.connect(tmp_path / "scramble.db")) as connection:
        tables = ("attempts", "results", "rounds", "running_games", "totals", "games")
        connection.executescript("".join(f"DELETE FROM {each};" for each in tables))
    backup(file)
    backup(file)  # as on the next night
    before = file.read_bytes()
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path / 'other.db'}")
    restore(releases / "0001.db")
    with pytest.raises(UserError, match="has none of its word lists"):
        backup(file)
    assert file.read_bytes() == before
