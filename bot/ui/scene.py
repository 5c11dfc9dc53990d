"""One message's content."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import discord
from msgspec import Struct


class Scene(Struct, frozen=True):
    """All that one message shows. `files` maps a name to its bytes, so a scene can be sent more than once."""

    embeds: Sequence[discord.Embed] = ()
    view: discord.ui.View | discord.ui.LayoutView | None = None
    files: Mapping[str, bytes] = {}

    def for_sending(self) -> dict[str, Any]:
        return {"embeds": list(self.embeds) or None, "view": self.view, "files": self._files() or None}

    def for_editing(self) -> dict[str, Any]:
        embeds = {"embeds": list(self.embeds)} if self.embeds else {}
        return {**embeds, "view": self.view, "attachments": self._files()}

    def fingerprint(self) -> int:
        """Equal for two scenes of cards that look the same."""
        return hash((repr(self.view and self.view.to_components()), *self.files.values()))

    def _files(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(data), name) for name, data in self.files.items()]
