import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

import pytest

from tests.demo.driver import COMMAND, environment, running_demo

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


@pytest.fixture
def temporary(tmp_path):
    folder = tmp_path / "temporary"
    folder.mkdir()
    return folder


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """The file in which the default browser notes the address it is given."""
    script = tmp_path / "browser"
    script.write_text(
        f'#!/bin/sh\necho "$1" > "{tmp_path}/part" && mv "{tmp_path}/part" "{tmp_path}/opened"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(script))
    monkeypatch.setenv("DISPLAY", ":99")
    return tmp_path / "opened"


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_ignores_settings_and_leaves_nothing(stop, tmp_path, temporary, opened):
    (tmp_path / ".env").write_bytes(b"\xff\xfeSHARD_COUNT=many")
    settings = {"DISCORD_TOKEN": "unused", "SHARD_IDS": "7", "DISCORD_API_URL": "nonsense"}
    with running_demo(stderr=subprocess.PIPE, TMPDIR=str(temporary), **settings) as demo:
        assert demo.url.startswith("http://127.0.0.1:")
        with urlopen(demo.url) as page:
            assert b"/demo.js" in page.read()
        assert list(temporary.glob("*/demo.db"))
        demo.process.send_signal(stop)
        _, errors = demo.process.communicate(timeout=60)
    assert (demo.process.returncode, errors) == (0, "")
    assert not list(temporary.iterdir())
    assert not (tmp_path / "scramble.db").exists()
    assert not opened.exists(), "its output is a pipe, so nobody is watching"


@posix_only
def test_at_a_terminal_it_opens_the_browser(opened):
    screen, terminal = os.openpty()
    with open(screen) as output, subprocess.Popen(COMMAND, env=environment(), stdout=terminal) as process:
        os.close(terminal)
        try:
            greeting = output.readline()
            for _ in range(600):
                if opened.exists():
                    break
                time.sleep(0.05)
        finally:
            process.terminate()
    assert opened.read_text().strip() == greeting.split()[-1]


def test_tabs_that_act_at_once_all_succeed_each_in_its_own_class():
    with running_demo() as demo:
        address, key = demo.url.split("#")

        def ask(path, body=None, tab=""):
            headers = {"X-Simcord-Capability": key, "X-Simcord-Context": tab}
            with urlopen(
                Request(f"{address}api/{path}", body and json.dumps(body).encode(), headers)
            ) as reply:
                return json.load(reply)

        def chat(seat):
            page = ask("pages", {"viewer_id": seat["id"]})
            tab = page["context"]["id"]
            common = {"protocol_version": 3, "generation": 1, "bot_generation": page["botGeneration"]}
            for number in range(1, 6):
                action = {"kind": "send_message", "content": f"I am {seat['name']}", "sequence": number}
                receipt = ask("action", common | action | {"request_id": str(number)}, tab)
                assert receipt["settlement"] == "settled", receipt["diagnostics"]
            return tab

        seats = ask("pages", {"viewer_id": None})["viewers"]
        teacher_in_a, student_in_b = seats[0], seats[-1]
        with ThreadPoolExecutor() as pool:
            tabs = list(pool.map(chat, (teacher_in_a, student_in_b)))
        said = [
            [
                each["content"]
                for each in ask("state", tab=tab)["messages"].values()
                if "I am" in each["content"]
            ]
            for tab in tabs
        ]
    assert said == [["I am Teacher in #class-a"] * 5, ["I am Student B3 in #class-b"] * 5]


def test_a_port_in_use_is_named(temporary):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        ended = subprocess.run(
            [*COMMAND, "--port", port], env=environment(TMPDIR=str(temporary)), capture_output=True, text=True
        )
    assert ended.returncode == 1
    assert ended.stderr.startswith(f"Port {port} is in use")
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("missing", ["simcord", "linkify_it"])
def test_without_the_extra_it_says_how_to_install_it(missing):
    program = f"import sys; sys.modules['{missing}'] = None; from bot.cli import main; main()"
    ended = subprocess.run(
        [sys.executable, "-c", program, "demo"], env=environment(), capture_output=True, text=True
    )
    assert ended.returncode == 1
    assert 'pip install ".[demo]"' in ended.stderr
    assert "Traceback" not in ended.stderr
