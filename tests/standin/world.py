"""The state that the gateway and the REST routes share."""

import mimetypes
import re
from collections import OrderedDict
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from .model import Channel, File, Guild, Json, Message, User, snowflake

if TYPE_CHECKING:
    from .interactions import Interaction

_KEPT_WITHOUT_HISTORY = 5000


class World:
    def __init__(self, *, shards: int, latency: float, limits: bool, history: bool, content_intent: bool):
        self.shards = shards
        self.latency = latency
        self.limits = limits
        self.history = history
        self.content_intent = content_intent
        self.token = "stand-in.token.for-tests"
        self.origin = ""
        self.bot = User("Scramble", bot=True)
        self.portal: Json = {}  # Fields of the application, as its owner has set them.
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.commands: list[Json] = []
        self.violations: list[str] = []
        self.interactions: OrderedDict[str, Interaction] = OrderedDict()
        self.nonces: OrderedDict[tuple[int, str], Message] = OrderedDict()
        # The bot's messages that have files. An edit may keep those, so they are known without `history` too.
        self.with_files: OrderedDict[int, Message] = OrderedDict()
        self.files: OrderedDict[str, File] = OrderedDict()

    @property
    def api_url(self) -> str:
        return f"{self.origin}/api/v10"

    @property
    def gateway_url(self) -> str:
        return f"{self.origin.replace('http', 'ws', 1)}/gateway"

    @property
    def application_flags(self) -> int:
        return 1 << 19 if self.content_intent else 0  # GATEWAY_MESSAGE_CONTENT_LIMITED, as for a small bot.

    def remember(self, table: OrderedDict[Any, Any], key: object, value: object) -> None:
        table[key] = value
        if not self.history and len(table) > _KEPT_WITHOUT_HISTORY:
            table.popitem(last=False)

    def remember_interaction(self, interaction: "Interaction") -> None:
        """A deferred one is not the next to be forgotten: the bot has 15 minutes to answer it."""
        oldest = next(iter(self.interactions.values()), None)
        if oldest and oldest.acknowledged_after is not None and not oldest.answered:
            self.interactions.move_to_end(oldest.token)
        self.remember(self.interactions, interaction.token, interaction)

    def host(self, file: File) -> Json:
        """Offer a file for download, and describe it as an attachment."""
        file_id = str(snowflake())
        self.remember(self.files, file_id, file)
        url = f"{self.origin}/attachments/{file_id}/{quote(file.name, safe='')}"
        attachment = {
            "id": file_id,
            "filename": file.name,
            "size": len(file.data),
            "url": url,
            "proxy_url": url,
        }
        if (kept := re.sub(r"[^\w.-]", "", file.name.replace(" ", "_"), flags=re.ASCII)) != file.name:
            attachment |= {"filename": kept, "title": file.name.rpartition(".")[0] or file.name}
        if content_type := mimetypes.guess_type(file.name)[0]:
            attachment["content_type"] = content_type
        return attachment
