"""The game modes. Each module here defines a `MODE`, and is found without being listed anywhere."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache

from bot.engine.entries import Kind
from bot.engine.mode import Mode


@cache
def all_modes() -> Mapping[str, Mode]:
    modules = (
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {module.MODE.name: module.MODE for module in modules}


def mode_suiting(kind: Kind) -> str:
    return next(mode.name for mode in all_modes().values() if mode.default_for == kind)
