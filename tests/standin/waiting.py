"""Waiting for something to happen, with a time limit and no polling."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

# Only a failing test waits this long, so it leaves room for a very busy machine.
TIMEOUT = 60.0


class Signal:
    """Shows each value that is fired to whoever waits for one like it."""

    __slots__ = ("_waiters",)

    def __init__(self) -> None:
        self._waiters: dict[asyncio.Future[Any], Callable[[Any], object]] = {}

    def fire(self, value: object = None) -> None:
        for future, wanted in self._waiters.items():
            if future.done():
                continue
            try:
                if wanted(value):
                    future.set_result(value)
            except Exception as error:  # A faulty predicate is the waiter's failure, not the server's.
                future.set_exception(error)

    def wait(
        self, wanted: Callable[[Any], object], timeout: float, failure: str, past: Iterable[object] = ()
    ) -> asyncio.Future[Any]:
        """The first wanted value, in `past` or to come. It listens from this call on, not from the await."""
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        for value in past:
            if wanted(value):
                future.set_result(value)
                return future

        def expire() -> None:
            if not future.done():
                future.set_exception(TimeoutError(failure))

        def forget(_: object) -> None:
            timer.cancel()
            del self._waiters[future]

        timer = loop.call_later(timeout, expire)
        self._waiters[future] = wanted
        future.add_done_callback(forget)
        return future
