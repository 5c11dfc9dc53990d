"""Runs heavy or crash-prone work in a child process, where it cannot hold up the bot.

This is not multiprocessing, whose children import the caller's ``__main__`` again.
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
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from bot.errors import UserError

_P = ParamSpec("_P")
_T = TypeVar("_T")

_TIME_LIMIT_SECONDS = 60
_MEMORY_LIMIT_BYTES = 1024**3
_NICENESS = 5
_WAY_OUT = "Try again, with a smaller file or a shorter period if you can."
_OUT_OF_MEMORY = f"That needed too much memory, so I stopped. {_WAY_OUT}"

_BOOTSTRAP = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _serve; _serve(sys.argv[1])"
# Every BLAS thread reserves its own buffers, which would use up the memory cap on a big host.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
else:
    _CREATION_FLAGS = 0

_log = logging.getLogger(__name__)
_waiters = ThreadPoolExecutor(max_workers=2, thread_name_prefix="offload")


class WorkerExhausted(UserError):
    """The worker ran out of time or memory, or crashed, which is how native code runs out of memory."""


async def in_worker(function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """Call a module-level function in a new low-priority process; at most two run at once.

    Its arguments and result must pickle. What it raises is raised here. A child that crashes, or
    runs out of time or memory, raises WorkerExhausted.
    """
    loop = asyncio.get_running_loop()
    return cast(_T, await loop.run_in_executor(_waiters, _run_child, function, args, kwargs))


class _SharingBuffer(io.BytesIO):
    """Pickle holds the GIL throughout, unless it has to call Python code for each 64 KiB frame."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)

    def write(self, data: Any, /) -> int:
        return super().write(data)


class _ChildTraceback(Exception):
    """Shows in the log where the child was when it raised."""


def _run_child(
    function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
) -> object:
    request = _SharingBuffer()
    pickle.dump((function, args, kwargs), request)
    try:
        child = subprocess.run(
            # -P keeps the working directory off the import path while Python starts.
            [sys.executable, "-P", "-c", _BOOTSTRAP, str(_TIME_LIMIT_SECONDS), *_import_path()],
            input=request.getvalue(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a native reader's last words may quote a user's file
            env=_environment(),
            timeout=_TIME_LIMIT_SECONDS,
            creationflags=_CREATION_FLAGS,
        )
    except subprocess.TimeoutExpired:
        raise WorkerExhausted(f"That took too long, so I stopped. {_WAY_OUT}") from None
    if child.returncode or not child.stdout:
        _log.info("The process for %s ended with code %d", _name(function), child.returncode)
        raise WorkerExhausted(f"I could not finish that: the file may be damaged or too big. {_WAY_OUT}")
    outcome, trace = pickle.load(_SharingBuffer(child.stdout))
    if trace is not None:
        raise outcome from _ChildTraceback(trace)
    return outcome


def _name(function: Callable[..., object]) -> str:
    return getattr(function, "__qualname__", type(function).__name__)


def _import_path() -> list[str]:
    path = [entry for entry in sys.path if os.path.isabs(entry)]
    home_of_bot = str(Path(__file__).parents[2])
    return path if home_of_bot in path else [home_of_bot, *path]


def _environment() -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if "TOKEN" not in name.upper() and name != "PYTHONPATH"
    }
    return inherited | _ONE_THREAD


def _serve(time_limit: str) -> None:
    """The child's side: read one call, write its result or its error and traceback."""
    _limit_resources(int(time_limit))
    gc.set_threshold(200_000)  # at its usual pace, collecting takes a quarter of a big job's time
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a stray print cannot spoil the reply
    try:
        function, args, kwargs = pickle.load(sys.stdin.buffer)
        reply = pickle.dumps((function(*args, **kwargs), None))
    except MemoryError:
        reply = None  # worded below, when the traceback has let go of the memory
    except Exception as error:
        reply = _pickle_error(error)
    with replies:
        replies.write(reply or _pickle_error(WorkerExhausted(_OUT_OF_MEMORY)))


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


class _WithoutInit:
    """Pickles an error whose ``__init__`` does not take its own ``args`` back."""

    def __init__(self, error: Exception) -> None:
        self._error = error

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild_error, (type(self._error), self._error.args), vars(self._error)


def _rebuild_error(kind: type[Exception], args: tuple[object, ...]) -> Exception:
    return kind.__new__(kind, *args)


def _pickle_error(error: Exception) -> bytes:
    trace = "".join(traceback.format_tb(error.__traceback__))
    if not isinstance(error, StopIteration):  # which an asyncio future refuses to carry
        for form in (error, _WithoutInit(error)):
            with contextlib.suppress(Exception):
                reply = pickle.dumps((form, trace))
                if str(pickle.loads(reply)[0]) == str(error):
                    return reply
    stand_in = UserError(str(error)) if isinstance(error, UserError) else RuntimeError(repr(error))
    return pickle.dumps((stand_in, trace))
