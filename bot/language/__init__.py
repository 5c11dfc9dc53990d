"""Private. What a student reads, in their language. docs/architecture.md says how to add one."""

from bot.language.speech import (
    ENGLISH,
    LANGUAGES,
    Phrase,
    counted,
    current_language,
    decimal,
    listed,
    ordinal,
    say,
    say_as,
    say_count,
    speaking,
    switch_to,
)

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "Phrase",
    "counted",
    "current_language",
    "decimal",
    "listed",
    "ordinal",
    "say",
    "say_as",
    "say_count",
    "speaking",
    "switch_to",
]
