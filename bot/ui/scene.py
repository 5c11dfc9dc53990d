"""One message's content."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import discord
from msgspec import Struct
from yarl import URL

from bot.discord_internals import KeptAttachment

# The files that a message has on Discord, by the hash of their bytes.
Attachments = Mapping[int, KeptAttachment]


class Scene(Struct, frozen=True):
    """All that one message shows. `files` maps a name to its bytes, so a scene can be sent more than once."""

    embeds: Sequence[discord.Embed] = ()
    view: discord.ui.View | discord.ui.LayoutView | None = None
    files: Mapping[str, bytes] = {}

    def for_sending(self) -> dict[str, Any]:
        """The arguments of discord.py's `send`."""
        files = [_upload(name, data) for name, data in self.files.items()]
        return {"embeds": list(self.embeds) or None, "view": self.view, "files": files or None}

    def for_editing(self, attached: Attachments | None = None) -> dict[str, Any]:
        """The arguments of discord.py's `edit`. A file that is `attached` already is kept, not uploaded."""
        embeds = {"embeds": list(self.embeds)} if self.embeds else {}
        files = [(attached or {}).get(hash(data)) or _upload(name, data) for name, data in self.files.items()]
        return {**embeds, "view": self.view, "attachments": files}

    def attachments_on(self, message: discord.Message) -> Attachments:
        """Which of the scene's pictures Discord says that the message has."""
        found = (KeptAttachment(*each) for each in _pictures_in(message.components))
        return {hash(self.files[each.filename]): each for each in found if each.filename in self.files}

    def fingerprint(self) -> int:
        """A number that is equal for two scenes of cards that look the same."""
        return hash((repr(self.view and self.view.to_components()), *self.files.values()))


def _upload(name: str, data: bytes) -> discord.File:
    return discord.File(io.BytesIO(data), name)


def _pictures_in(components: Iterable[discord.Component]) -> Iterator[tuple[int, str]]:
    """The id and name of each uploaded picture. Discord leaves these out of `Message.attachments`."""
    for component in components:
        if isinstance(component, discord.Container):
            yield from _pictures_in(component.children)
        elif isinstance(component, discord.MediaGalleryComponent):
            shown = (item.media for item in component.items)
            yield from ((each.attachment_id, URL(each.url).name) for each in shown if each.attachment_id)
