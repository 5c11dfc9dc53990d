"""Installed outside the checkout, from a wheel and from a git URL."""

import asyncio
import json
import os
import re
import shutil
import site
import sqlite3
import subprocess
import sys
import venv
from contextlib import AsyncExitStack, closing
from pathlib import Path

import aiohttp
import pytest

from tests.standin import StandIn

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PROJECT = ("bot", "cogs", "wordlists", "pyproject.toml", "README.md", "LICENSE")
PLAY_IN_DISCORD = """
import asyncio, json, simcord, cogs
from bot.app import create_bot

async def main():
    async with simcord.run(create_bot(), settle_timeout=60) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("class")
        await guild.add_member(env.create_user("student")).slash(channel, "scramble start", list="halloween")
        loaded = sorted(type(cog).__module__ for cog in env.bot.cogs.values())
        print(json.dumps([cogs.__file__, loaded, str(channel.last_message.components)]))

asyncio.run(main())
"""


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, folder):
    """A new environment with its own copy of the project. It borrows the dependencies, which saves minutes."""
    copy = folder / "source"
    copy.mkdir()
    for name in PROJECT:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, copy)
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=copy)
        (target,) = folder.glob("*.whl")
    else:
        git = (
            "git",
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        )
        for arguments in (("init",), ("add", "."), ("commit", "-m", "All")):
            run(*git, *arguments, cwd=copy)
        target = f"git+{copy.as_uri()}"
    venv.create(folder / "env", symlinks=os.name != "nt")
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    packages = run(scripts / "python", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    Path(packages, "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    run(scripts / "python", "-m", "pip", "install", *options, target)
    shutil.rmtree(copy, ignore_errors=True)
    return scripts


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return install("wheel", tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    return install("git", tmp_path_factory.mktemp("git"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_loads_every_cog_and_plays_a_built_in_list(source, request):
    scripts = request.getfixturevalue(source)
    location, loaded, puzzle = json.loads(run(scripts / "python", "-c", PLAY_IN_DISCORD))
    assert Path(location).is_relative_to(scripts.parent)
    assert loaded == sorted(f"cogs.{path.stem}" for path in (ROOT / "cogs").glob("[!_]*.py"))
    assert "Scrambled word is:" in puzzle
    assert "The word means:" in run(scripts / "scramble-bot", "play", "halloween", input="?\n")


def test_the_wheel_draws_with_its_own_fonts_and_carries_their_licence(wheel):
    script = (
        "from bot.documents import fonts, tiles; fonts._folders = list; "
        "print(bool(tiles.draw_tiles('lamp', 'palm', tiles.Style.PUZZLE)), fonts.font_for('ж', 400).path)"
    )
    drawn, font = run(wheel / "python", "-c", script).strip().split(maxsplit=1)
    assert drawn == "True" and Path(font).is_relative_to(wheel.parent)
    assert "Bitstream" in Path(font).with_name("LICENSE").read_text()


async def test_the_wheel_runs_every_documented_command(wheel, tmp_path):
    async def ready_line(*arguments, marker):
        """For a command that runs until it is stopped."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = await asyncio.create_subprocess_exec(wheel / "scramble-bot", *arguments, env=env, **pipes)
        stack.push_async_callback(process.wait)
        stack.callback(lambda: process.returncode is None and process.terminate())
        async with asyncio.timeout(120):
            async for line in process.stdout:
                if marker in line.decode():
                    return process, line.decode()
        raise AssertionError(f"{arguments} ended early")

    async def finished(*arguments, **options):
        return await asyncio.to_thread(run, wheel / "scramble-bot", *arguments, env=env, **options)

    async with StandIn() as discord, AsyncExitStack() as stack:
        env = {**os.environ, "DISCORD_API_URL": discord.api_url, "PYTHONUNBUFFERED": "1"}
        guild = discord.guild()
        channel, teacher = discord.channel(guild), discord.member(guild, "Teacher", teacher=True)
        assert json.loads(await finished("check", "science", "--json"))["kind"] == "meanings"
        assert "Enter 1 to swap letters." in await finished("play", "words", input="3\n")
        assert "client_id=" in await finished("setup", input=f"{discord.token}\n")

        bot, _ = await ready_line("run", marker="Ready as")
        await discord.slash(teacher, channel, "scramble start", list="halloween")
        await channel.wait_for("Scrambled word is:", timeout=60)
        await finished("doctor")
        await finished("backup", "copy.db")
        bot.terminate()
        assert await bot.wait() == 0
        await finished("restore", "copy.db", "--replace")
        with closing(sqlite3.connect(tmp_path / "scramble.db")) as restored:
            assert restored.execute("SELECT list_name FROM games").fetchall() == [("halloween",)]

        _, line = await ready_line("demo", "--no-browser", marker="http://127.0.0.1")
        async with aiohttp.ClientSession() as browser, browser.get(re.search(r"http\S+", line)[0]) as page:
            assert page.status == 200
