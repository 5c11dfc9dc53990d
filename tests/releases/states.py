"""What a running game that a release stored should hold once it has been upgraded."""

import json

_DROPPED = {"is_card", "recorded", "passed_over", "position"}


def without_dropped_fields(state):
    def kept(fields):
        return {
            name: value
            for name, value in fields
            if name not in _DROPPED and (name, value) != ("ranked", True)
        }

    saved = json.loads(state, object_pairs_hook=kept)
    if "is_card" not in json.loads(state) and saved["game"].get("phase") != "over":
        saved.pop("message_id", None)  # An embed cannot be edited into a card.
    return saved
