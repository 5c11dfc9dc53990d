"""For what stays English: the terminal, and pages that only teachers see."""

PARTLY_ERASED = (
    "⚠️ `/settings retention` erases old attempts, so work may be missing here, "
    "and students who took part may show as absent."
)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
