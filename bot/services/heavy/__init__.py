"""Work that grows with a file, a list or a history: who may ask for it, where it runs, and what is kept of it."""

from bot.services.heavy.recent import Recent
from bot.services.heavy.shares import MANY_ITEMS, TooBusy, give_back_share, own_work, request_by, take_share
from bot.services.heavy.threads import giving_way, in_light_thread, in_thread

__all__ = [
    "MANY_ITEMS",
    "Recent",
    "TooBusy",
    "give_back_share",
    "giving_way",
    "in_light_thread",
    "in_thread",
    "own_work",
    "request_by",
    "take_share",
]
