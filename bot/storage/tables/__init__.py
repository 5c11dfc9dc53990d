"""The schema: importing this package defines every table.

Erasing relies on two names: a server's rows have a `guild_id` (0 in a DM), and a person's have a `user_id`.
Times are seconds since 1970.
"""

import importlib
import pkgutil

from bot.storage.tables._base import metadata

__all__ = ["metadata"]

for _found in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_found.name}")
