"""A relay on loopback to the tests' own PostgreSQL, which can lose a COMMIT or its reply."""

import asyncio
from contextlib import suppress

from bot.storage.database import parse_url


class Relay:
    def __init__(self, url):
        self._url = parse_url(url)
        self._marker = None
        self._ends = set()
        self.refusing = False
        self.cuts = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        readable = {"sslmode": "disable", "gssencmode": "disable"}
        self.url = (
            self._url.set(host="127.0.0.1", port=port).update_query_dict(readable).render_as_string(False)
        )
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self._cut(self._ends)

    def cut_at_commit(self, marker, *, goes_through, stay_down=False):
        """Cut the next transaction whose statements hold these bytes."""
        self._marker, self._goes_through, self._stay_down = marker, goes_through, stay_down

    def _cut(self, ends):
        for end in list(ends):
            end.transport.abort()

    async def _serve(self, from_bot, to_bot):
        if self.refusing:
            to_bot.transport.abort()
            return
        from_server, to_server = await asyncio.open_connection(self._url.host, self._url.port or 5432)
        ends, committing = {to_bot, to_server}, False
        self._ends |= ends

        async def forward():
            nonlocal committing
            marked = False
            while data := await from_bot.read(65536):
                if self._marker and self._marker in data:
                    self._marker, marked = None, True
                committing = marked and b"COMMIT" in data
                if committing and not self._goes_through:
                    return
                to_server.write(data)

        async def back():
            while (data := await from_server.read(65536)) and not committing:
                to_bot.write(data)

        pumps = [asyncio.create_task(forward()), asyncio.create_task(back())]
        with suppress(asyncio.CancelledError):
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        if committing:
            self.cuts += 1
            self.refusing = self._stay_down
        self._cut(self._ends if self.refusing else ends)
        self._ends -= ends
        await asyncio.gather(*pumps, return_exceptions=True)
