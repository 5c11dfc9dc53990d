"""A school's network on loopback: a certificate authority, TLS in front of the stand-in, and a proxy."""

import asyncio
import base64
import socket
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress


class Authority:
    """Made for one run. `file` and `folder` hold its certificate, in the two forms that OpenSSL reads."""

    def __init__(self, home):
        def openssl(arguments):
            command = ["openssl", *arguments.split()]
            return subprocess.run(command, cwd=home, check=True, capture_output=True, text=True).stdout

        new = "req -x509 -config empty.cnf -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
        (home / "empty.cnf").write_text("[req]\ndistinguished_name=name\n[name]\n")
        openssl(
            f"{new} -subj /CN=School -keyout ca.key -out ca.pem "
            "-addext basicConstraints=critical,CA:TRUE -addext keyUsage=keyCertSign"
        )
        openssl(
            f"{new} -subj /CN=Stand-in -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key "
            "-addext subjectAltName=IP:127.0.0.1"
        )
        self.file, self.folder = home / "ca.pem", home / "trusted"
        self.folder.mkdir()
        (self.folder / f"{openssl('x509 -hash -noout -in ca.pem').strip()}.0").write_text(
            self.file.read_text()
        )
        self.server = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.server.load_cert_chain(home / "server.pem", home / "server.key")


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()


async def _join(reader, writer, port):
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
    await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


@asynccontextmanager
async def _listening(serve, **options):
    async def until_the_test_ends(reader, writer):
        with suppress(asyncio.CancelledError):
            await serve(reader, writer)

    server = await asyncio.start_server(until_the_test_ends, "127.0.0.1", 0, **options)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()


@asynccontextmanager
async def behind_tls(discord, authority):
    """Every address that the stand-in gives out is then https or wss."""
    plain = int(discord.origin.rpartition(":")[2])
    async with _listening(lambda *streams: _join(*streams, plain), ssl=authority.server) as port:
        discord.origin = f"https://127.0.0.1:{port}"
        yield


@asynccontextmanager
async def behind_proxy(discord, login):
    """Yields the proxy's host and port. The stand-in's address then refuses any direct connection."""
    real = int(discord.origin.rpartition(":")[2])

    async def serve(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(f"CONNECT {address} ".encode()):
            status = "403 Forbidden"
        elif b"Basic " + base64.b64encode(login.encode()) not in head:
            status = "407 Proxy Authentication Required"
        else:
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await _join(reader, writer, real)
            return
        writer.write(f"HTTP/1.1 {status}\r\nContent-Length: 0\r\n\r\n".encode())
        writer.close()

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        discord.origin = f"https://{address}"
        async with _listening(serve) as port:
            yield f"127.0.0.1:{port}"
