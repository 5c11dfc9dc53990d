"""What Discord's documentation asks of a Components V2 message, and its OpenAPI description does not."""

from collections.abc import Collection, Iterator

from .model import COMPONENTS_V2, Json, media_in, parts

_ACTION_ROW, _SECTION, _TEXT_DISPLAY, _CONTAINER = 1, 9, 10, 17
_MOST_COMPONENTS = 40
_MOST_TEXT = 4000
_ATTACHED = "attachment://"


def problems(
    flags: int, content: str, embeds: list[Json], components: list[Json], file_names: Collection[str]
) -> Iterator[str]:
    """What is wrong with a message, as it would be after a post or an edit."""
    every = list(parts(components))
    if any(
        part["type"] in (_ACTION_ROW, _SECTION, _CONTAINER) and not part.get("components") for part in every
    ):
        yield "a row or container is empty"
    if not flags & COMPONENTS_V2:
        if any(part["type"] != _ACTION_ROW for part in components):
            yield "only rows may stand in a message without the Components V2 flag"
        return
    if content or embeds:
        yield "a Components V2 message has content or embeds"
    if not components:
        yield "a Components V2 message is empty"
    if len(every) > _MOST_COMPONENTS:
        yield "the message has over 40 components"
    if sum(len(part["content"]) for part in every if part["type"] == _TEXT_DISPLAY) > _MOST_TEXT:
        yield "the components' text is over 4,000 characters"
    for url in (media["url"] for media in media_in(components)):
        if url.startswith(_ATTACHED) and url.removeprefix(_ATTACHED) not in file_names:
            yield f"{url} names no file of the message"
