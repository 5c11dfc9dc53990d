"""`/metrics` and `/health`. Both are computed on request, so they add no work to a move."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector
from sqlalchemy.exc import SQLAlchemyError

from bot.hosting.faults import Misconfigured
from bot.storage.database import StorageUnavailable
from bot.ui.client import ScrambleBot

_log = logging.getLogger(__name__)

_PROBE_SECONDS = 4


class _Monitor(Collector):
    def __init__(self, bot: ScrambleBot) -> None:
        self._bot = bot
        self._probe: asyncio.Task[bool] | None = None
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def _is_connected(self, shard_id: int) -> bool:
        shard = self._bot.get_shard(shard_id)
        return shard is not None and not shard.is_closed()

    def collect(self) -> Iterator[Metric]:
        sessions = self._bot.services.sessions
        committer = sessions.committer
        running = sum(not session.game.over for session in sessions)
        unsent = sum(len(session.saved.unsent) for session in sessions)
        yield GaugeMetricFamily("scramble_games_running", "Games that are not over", running)
        yield GaugeMetricFamily("scramble_announcements_owed", "Messages stored but not yet posted", unsent)
        yield CounterMetricFamily("scramble_moves", "Players' moves stored", committer.moves_stored)
        yield CounterMetricFamily("scramble_commits", "Batches of moves stored", committer.commits)
        yield CounterMetricFamily(
            "scramble_failed_commits", "Batches that the database did not take", committer.failed_commits
        )
        up = GaugeMetricFamily("scramble_gateway_up", "1 while a shard is connected", labels=["shard"])
        for shard_id in self._bot.settings.shards.ids:
            up.add_metric([str(shard_id)], self._is_connected(shard_id))
        yield up
        latency = GaugeMetricFamily(
            "scramble_gateway_latency_seconds", "The last heartbeat's round trip", labels=["shard"]
        )
        for shard_id, seconds in self._bot.latencies:
            latency.add_metric([str(shard_id)], seconds if math.isfinite(seconds) else math.nan)
        yield latency

    async def metrics(self, _: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(self._registry), headers=headers)

    async def health(self, _: web.Request) -> web.Response:
        # Callers share one probe, so that however many ask, moves wait behind one write at most.
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._can_write())
        done, _pending = await asyncio.wait([self._probe], timeout=_PROBE_SECONDS)
        parts = {
            "gateway": all(map(self._is_connected, self._bot.settings.shards.ids)),
            "database": any(probe.result() for probe in done),
        }
        body = {name: "up" if up else "down" for name, up in parts.items()}
        return web.json_response(body, status=200 if all(parts.values()) else 503)

    async def _can_write(self) -> bool:
        """Try a real write, since a locked or full database can still be read."""
        if self._bot.is_closed():
            return False
        try:
            await self._bot.services.uptime.beat()
        except (StorageUnavailable, SQLAlchemyError):
            return False
        return True


@asynccontextmanager
async def monitoring(bot: ScrambleBot, host: str, port: int) -> AsyncIterator[None]:
    monitor = _Monitor(bot)
    application = web.Application()
    application.add_routes([web.get("/metrics", monitor.metrics), web.get("/health", monitor.health)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        site = web.TCPSite(runner, host, port)
        try:
            await site.start()
        except (OSError, ValueError) as error:
            raise Misconfigured(
                f"Cannot serve metrics on {host}, port {port}: {error}.\n"
                "Set METRICS_PORT to a free port, and METRICS_HOST to an address of this machine."
            ) from None
        _log.info("Serving /metrics and /health on %s", site.name)
        yield
    finally:
        await runner.cleanup()
