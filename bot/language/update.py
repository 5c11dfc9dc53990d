"""`python -m bot.language.update`: bring each `.po` file up to date with the source, and compile it.

It needs the `dev` extra.
"""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from bot.language import CATALOGUES, ENGLISH, LANGUAGES

_ROOT = Path(__file__).parents[2]
_SOURCE = [("bot/hosting/**", "ignore"), ("bot/**.py", "python"), ("cogs/**.py", "python")]
_MARKERS = {
    **dict.fromkeys(("say", "Phrase", "translatable")),
    **dict.fromkeys(("say_count", "counted", "translatable_count"), (1, 2)),
    "say_as": ((1, "c"), 2),
}
TRANSLATED = [each for each in LANGUAGES if each != ENGLISH]


def messages_in_source() -> Catalog:
    """Collect every message that the source marks for translation."""
    found = Catalog()
    for _, _, message, notes, context in extract_from_dir(
        _ROOT,
        _SOURCE,
        keywords=_MARKERS,
        comment_tags=["Translators:"],
        strip_comment_tags=True,
        directory_filter=lambda folder: Path(folder).relative_to(_ROOT).parts[0] in ("bot", "cogs"),
    ):
        found.add(message, auto_comments=notes, context=context)
    return found


def read(language: str) -> Catalog:
    """Read a language's `.po` file, or start an empty catalogue if it has none."""
    path = CATALOGUES / f"{language}.po"
    if not path.exists():
        header = "# Scramble's messages to students."
        return Catalog(language, header_comment=header, project="Scramble", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    """The bytes of a catalogue's `.mo` file."""
    write_mo(data := BytesIO(), catalogue)
    return data.getvalue()


def forms(text: str | Sequence[str] | None) -> list[str]:
    """List a message's forms: it has one, or one for each plural."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def _update() -> None:
    wanted = messages_in_source()
    for language in TRANSLATED:
        catalogue = read(language)
        catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        with (CATALOGUES / f"{language}.po").open("wb") as file:
            write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)
        (CATALOGUES / f"{language}.mo").write_bytes(compiled(read(language)))
        missing = sum(not all(forms(each.string)) for each in catalogue)
        print(f"{language}: {missing} of {len(catalogue)} messages need a translation")


if __name__ == "__main__":
    _update()
