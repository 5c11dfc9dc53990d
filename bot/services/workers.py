"""Runs heavy or crash-prone work in a child process, where it cannot hold up the bot.

multiprocessing would import the caller's ``__main__`` again in each child. loky has no time limit for a call,
and cannot remove the token from a child's environment.
"""

import asyncio
import contextlib
import gc
import io
import logging
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from bot.errors import UserError
from bot.language import Phrase
from bot.services.heavy import giving_way, take_share

_P = ParamSpec("_P")
_T = TypeVar("_T")

_TIME_LIMIT_SECONDS = 60
_MEMORY_LIMIT_BYTES = 1024**3
_NICENESS = 5
_TOO_SLOW = Phrase(
    "That took too long, so I stopped. Try again, with a smaller file or a shorter period if you can."
)
_TOO_BIG = Phrase(
    "That needed too much memory, so I stopped. Try again, with a smaller file or a shorter period if you can."
)
_CRASHED = Phrase(
    "I could not finish that: the file may be damaged or too big. "
    "Try again, with a smaller file or a shorter period if you can."
)

_BOOTSTRAP = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _serve; _serve(sys.argv[1])"
if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
else:
    _CREATION_FLAGS = 0

_log = logging.getLogger(__name__)
_waiters = ThreadPoolExecutor(max_workers=2, thread_name_prefix="worker")
_long_jobs = ThreadPoolExecutor(max_workers=1, thread_name_prefix="long-job")


class WorkerExhausted(UserError):
    """The worker ran out of time or memory, or crashed, which is how native code runs out of memory."""


async def in_worker(function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """Call a module-level function in a new low-priority process; at most two run at once.

    Its arguments and result must pickle. A UserError in the child is raised here with its message, and any
    other error as a RuntimeError. A child that crashes, or runs out of time or memory, raises WorkerExhausted.
    """
    take_share()
    call = partial(function, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_waiters, _run_child, call)


async def in_worker_for_long(function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """Run a long call as `in_worker` does, but one after another, which leaves a worker free for reports."""
    take_share()
    call = partial(function, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(
        _long_jobs, lambda: _waiters.submit(_run_child, call).result()
    )


class _YieldingBuffer(io.BytesIO):
    """Lets the event loop run during a long pickle, which holds the GIL except when it calls Python code."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)

    def write(self, data: Any, /) -> int:
        return super().write(data)


def _run_child(call: partial[_T]) -> _T:
    request = _YieldingBuffer()
    with giving_way():
        pickle.dump(call, request)
    try:
        child = subprocess.run(
            # -P keeps the working directory off the import path while Python starts.
            [sys.executable, "-P", "-c", _BOOTSTRAP, str(_TIME_LIMIT_SECONDS), *_import_path()],
            input=request.getvalue(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a crash message may quote a user's file
            env=_environment(),
            timeout=_TIME_LIMIT_SECONDS,
            creationflags=_CREATION_FLAGS,
        )
    except subprocess.TimeoutExpired:
        raise WorkerExhausted(_TOO_SLOW) from None
    if child.returncode or not child.stdout:
        _log.info("The worker for %s ended with code %d", call.func.__name__, child.returncode)
        raise WorkerExhausted(_CRASHED)
    result: _T
    with giving_way():
        result, error = pickle.load(_YieldingBuffer(child.stdout))
    if error:
        raise error
    return result


def _import_path() -> list[str]:
    path = [entry for entry in sys.path if os.path.isabs(entry)]
    package_root = str(Path(__file__).parents[2])
    return path if package_root in path else [package_root, *path]


def _environment() -> dict[str, str]:
    inherited = (name for name in os.environ if "TOKEN" not in name.upper() and name != "PYTHONPATH")
    return {name: os.environ[name] for name in inherited}


def _serve(time_limit: str) -> None:
    """Read one call from stdin, and write its result or error to stdout. This runs in the child."""
    _limit_resources(int(time_limit))
    gc.set_threshold(200_000)  # by default, garbage collection takes a quarter of a big job's time
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a stray print cannot corrupt the reply
    failure: Exception
    with replies:
        try:
            call = pickle.load(sys.stdin.buffer)
            replies.write(pickle.dumps((call(), None)))
            return
        except MemoryError:
            failure = WorkerExhausted(_TOO_BIG)
        except UserError as error:
            failure = UserError(str(error))
        except Exception as error:
            # The message is left out because it may quote a guess, and this error is logged in full.
            trace = "".join(traceback.format_tb(error.__traceback__))
            failure = RuntimeError(f"{type(error).__name__} in a worker:\n{trace}")
        pickle.dump((None, failure), replies)


def _limit_resources(seconds: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(OSError):
            os.nice(_NICENESS)
        for kind, limit in (
            (resource.RLIMIT_DATA, _MEMORY_LIMIT_BYTES),
            (resource.RLIMIT_CPU, 2 * seconds),  # ends a child whose parent has been killed
            (resource.RLIMIT_CORE, 0),
        ):
            with contextlib.suppress(ValueError, OSError):  # unsupported, or the host's limit is lower
                resource.setrlimit(kind, (limit, limit))
