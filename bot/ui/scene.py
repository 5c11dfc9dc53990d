"""One message's content."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import discord
from msgspec import Struct


class Scene(Struct, frozen=True):
    """All that one message shows. `files` maps a name to its bytes, so a scene can be sent more than once."""

    embeds: Sequence[discord.Embed] = ()
    view: discord.ui.View | None = None
    files: Mapping[str, bytes] = {}

    def for_sending(self) -> dict[str, Any]:
        return {"embeds": list(self.embeds), "view": self.view, "files": self._files() or None}

    def for_editing(self) -> dict[str, Any]:
        return {"embeds": list(self.embeds), "view": self.view, "attachments": self._files()}

    def _files(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(data), name) for name, data in self.files.items()]
