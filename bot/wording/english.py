"""Wording that stays English: that of the terminal, and of pages that only teachers see."""

PARTLY_ERASED = (
    "⚠️ `/settings retention` erases old attempts, so work may be missing here, "
    "and students who took part may show as absent."
)


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Write a number with its noun, such as `1 word` or `1,200 words`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
