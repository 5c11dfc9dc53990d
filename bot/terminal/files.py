"""Word lists named at the command line."""

import asyncio
from pathlib import Path

from bot.errors import UserError
from bot.importers import MAX_UPLOAD_BYTES, Reading, is_container, read_word_list, refuse_size
from bot.services.words.builtin_lists import builtin_file, builtin_names
from bot.services.words.reading import read_file


def read_named(name: str) -> Reading:
    """Read the file of this name or, where there is none, the built-in list."""
    # A path dragged into a terminal comes in quotes.
    path = Path(name if Path(name).exists() else name.strip("\"' ")).expanduser()
    if not path.is_file() and name.lower() in builtin_names():
        return read_word_list(builtin_file(name.lower()))
    try:
        refuse_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise UserError(
            f'Cannot open "{name}": {error.strerror}. Give the path of a word file, '
            f"or one of the built-in lists: {', '.join(builtin_names())}."
        ) from None
    return asyncio.run(read_file(data)) if is_container(data) else read_word_list(data)
