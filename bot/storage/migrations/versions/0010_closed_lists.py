"""Closed lists take the place of secret words.

An open match was keeping its words secret, so it closes its list. Running games lose what only secret words
gave them.
"""

from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_matches = sa.table("matches", sa.column("status"), sa.column("closes_list", sa.Boolean()))
_running = sa.table("running_games", sa.column("game_id"), sa.column("state", sa.LargeBinary()))
_OF_THE_WORD = ("entry", "tiles", "par", "answers", "article", "note")


def upgrade() -> None:
    for table, column in (("word_lists", "is_closed"), ("matches", "closes_list")):
        op.add_column(table, sa.Column(column, sa.Boolean(), nullable=False, server_default=sa.false()))
    connection = op.get_bind()
    is_open = _matches.c.status.in_(("lobby", "running"))
    connection.execute(_matches.update().where(is_open).values(closes_list=True))
    for game_id in connection.scalars(sa.select(_running.c.game_id)).all():
        this_game = _running.c.game_id == game_id
        try:
            saved = msgspec.json.decode(
                connection.scalars(sa.select(_running.c.state).where(this_game)).one()
            )
            _convert(saved)
        except (msgspec.DecodeError, ValueError, LookupError, TypeError, AttributeError):
            continue  # A damaged game stays as it is, for `doctor` to report.
        connection.execute(_running.update().where(this_game).values(state=msgspec.json.encode(saved)))


def _convert(saved: dict[str, Any]) -> None:
    game = saved["game"]
    unsent = [each for each in saved.get("owed", ()) if each.get("phase") != "waiting"]
    for each in (game, *unsent):
        if each.get("finish") == "only_secrets":
            each["finish"] = "exhausted"
        # A withdrawn word used up a round's number, but was not one of the game's words.
        if each["rules"].get("rounds"):
            each["rules"]["rounds"] += len(each.pop("withdrawn", ()))
    if game.get("phase") == "waiting":
        _open_last_word_again(game)
        unsent.append(game)
    saved["owed"] = unsent
    # The first release posted embeds, which no edit can turn into cards.
    if not saved.pop("is_card", False) and game.get("phase") != "over":
        saved.pop("message_id", None)


def _open_last_word_again(game: dict[str, Any]) -> None:
    """Let an endless game that was waiting for a free word go on, with the only one that its state holds."""
    last = game["round"]
    again = {"number": last["number"] + 1} | {name: last[name] for name in _OF_THE_WORD if name in last}
    game.update(phase="open", previous=last, round=again, announces=None, scene=game["scene"] + 1)
