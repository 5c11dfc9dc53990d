"""The lists that ship with the bot."""

from functools import cache
from importlib.resources import files

from bot.importers import read_word_list
from bot.services.words.decks import StoredDeck, new_deck

DEFAULT_LIST = "everyday"
ENDLESS_LIST = "general"  # the default for an endless game, which needs far more words

_LANGUAGES = {"spanish": "es"}


@cache
def builtin_names() -> tuple[str, ...]:
    names = (each.name for each in files("wordlists").iterdir())
    return tuple(sorted(name.removesuffix(".csv") for name in names if name.endswith(".csv")))


def builtin_language(name: str) -> str:
    return _LANGUAGES.get(name, "en")


def builtin_file(name: str) -> bytes:
    return files("wordlists").joinpath(f"{name}.csv").read_bytes()


@cache
def builtin_deck(name: str) -> StoredDeck:
    """Give a built-in list's deck. The first call reads its file, so make it in a thread."""
    return new_deck(read_word_list(builtin_file(name)).entries, builtin_language(name))
