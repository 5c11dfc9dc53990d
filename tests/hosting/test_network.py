"""Certificates and proxies, with the real process behind both."""

import shutil
import sys

import pytest

from bot.config import load_settings, parse_settings
from bot.errors import UserError
from bot.network import proxy_for
from tests.faults.lesson import until
from tests.hosting.school_network import Authority, behind_proxy, behind_tls
from tests.standin import BotProcess, File

_LOGIN, _IN_A_URL = "pupil:open#sesame", "pupil:open%23sesame"


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("openssl"):
        pytest.skip("needs openssl, and a system whose trust can be set for one process")
    return Authority(tmp_path_factory.mktemp("authority"))


def _trusting(authority, form):
    """With no file of certificates, as on a Mac, truststore is what finds them."""
    absent = str(authority.folder / "absent")
    if form == "file":
        return {"SSL_CERT_FILE": str(authority.file), "SSL_CERT_DIR": absent}
    return {"SSL_CERT_FILE": absent, "SSL_CERT_DIR": str(authority.folder)}


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ({}, None),
        ({"HTTPS_PROXY": "http://proxy.example:8080/"}, "http://proxy.example:8080/"),
        ({"HTTPS_PROXY": "proxy.example:8080"}, "http://proxy.example:8080"),
        ({"HTTPS_PROXY": "proxy.example", "NO_PROXY": "localhost, .discord.com"}, None),
        ({"HTTPS_PROXY": "proxy.example", "NO_PROXY": "*"}, None),
        ({"HTTPS_PROXY": "proxy.example", "NO_PROXY": "cord.com"}, "http://proxy.example"),
        ({"HTTPS_PROXY": "proxy.example", "DISCORD_API_URL": "http://127.0.0.1:9/api"}, None),
    ],
)
def test_which_proxy_is_used(given, used):
    proxy = proxy_for(parse_settings(given))
    assert (proxy and str(proxy)) == used


@pytest.mark.parametrize(
    "bad", ["socks5://me:sesame@proxy.example:1080", "http://", "me:a#sesame@proxy.example", "a b", "a:port"]
)
def test_a_bad_proxy_is_named_without_its_password(bad):
    with pytest.raises(UserError, match="HTTPS_PROXY must be") as refusal:
        proxy_for(parse_settings({"HTTPS_PROXY": bad}))
    assert "sesame" not in str(refusal.value)


def test_the_proxy_is_read_from_the_file_and_in_lower_case(monkeypatch, tmp_path):
    (tmp_path / ".env").write_text("HTTPS_PROXY=file.example")
    assert proxy_for(load_settings()).host == "file.example"
    monkeypatch.setenv("https_proxy", "lower.example")
    assert proxy_for(load_settings()).host == "lower.example"


@pytest.mark.slow
@pytest.mark.parametrize("form", ["file", "folder"])
async def test_only_the_systems_certificates_are_trusted(discord, command, authority, tmp_path, form):
    async with behind_tls(discord, authority):
        code, output = await command("run", **_trusting(Authority(tmp_path), form))
        assert (code, discord.logins) == (69, 0)
        assert "does not trust the certificate" in output
        code, output = await command("doctor", **_trusting(authority, form))
        assert (code, discord.logins) == (0, 1)


@pytest.mark.slow
async def test_every_kind_of_request_goes_through_the_proxy(discord, command, authority):
    guild = discord.guild()
    channel, teacher = discord.channel(guild), discord.member(guild, teacher=True)
    async with behind_tls(discord, authority), behind_proxy(discord, _LOGIN) as proxy:
        env = {**_trusting(authority, "folder"), "HTTPS_PROXY": f"http://{_IN_A_URL}@{proxy}"}
        code, setup = await command("setup", stdin=discord.token, **env)
        assert code == 0
        code, doctor = await command("doctor", **env)
        assert (code, "Gateway: reachable" in doctor, "through 127.0.0.1" in doctor) == (0, True, True)
        async with BotProcess(discord, env={**env, "LOG_LEVEL": "DEBUG"}) as bot:
            await discord.slash(teacher, channel, "scramble start", file=File("a.txt", b"pumpkin,a gourd"))
            await channel.wait_for("Word 1")
            board = await discord.slash(teacher, channel, "scramble status")
            discord.gateway.drop()
            await discord.gateway.wait_until(lambda: discord.gateway.resumes)
            await discord.slash(teacher, channel, "scramble status")
            await until(lambda: board.message.deleted, "the old board is deleted")
            assert (await discord.slash(teacher, channel, "privacy export")).message.files
    assert "sesame" not in setup + doctor + bot.logs


@pytest.mark.slow
async def test_a_proxy_that_refuses_or_is_down_is_named(discord, command, authority):
    async with behind_tls(discord, authority), behind_proxy(discord, _LOGIN) as proxy:
        code, output = await command("run", HTTPS_PROXY=f"http://pupil:wrong-sesame@{proxy}")
        assert (code, "HTTP 407" in output, "sesame" in output) == (69, True, False)
        deaf = discord.origin.removeprefix("https://")
        code, output = await command("doctor", HTTPS_PROXY=f"http://{_IN_A_URL}@{deaf}")
        assert (code, "and HTTPS_PROXY" in output, "sesame" in output) == (1, True, False)
