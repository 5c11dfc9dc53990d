"""Private. Marks English for the catalogues where it cannot be translated yet: in a constant or a decorator."""


def translatable(message: str) -> str:
    """Whoever shows it passes it to `bot.language.say`. A command's description is sent in each language."""
    return message


def translatable_count(one: str, many: str) -> tuple[str, str]:
    """As `translatable`, for `bot.language.say_count`."""
    return one, many
