"""Checks a request against Discord's OpenAPI description."""

import functools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from .model import Json

DESCRIPTION = Path(__file__).resolve().parents[3] / "shared" / "discord-api" / "openapi.json"

# Discord reads "1" and "0" in a query as booleans, and discord.py sends them so.
_BOOLEANS = {"true": True, "True": True, "1": True, "false": False, "False": False, "0": False}


@functools.cache
def _description() -> Json:
    description: Json = json.loads(DESCRIPTION.read_bytes())
    schemas = description["components"]["schemas"]
    # The description has every id as a string. Discord also takes numbers, which discord.py sends in these
    # three places: a new attachment's index, the message replied to, and the users and roles to ping.
    for name in ("MessageAttachmentRequest", "MessageReferenceRequest", "MessageAllowedMentionsRequest"):
        text = json.dumps(schemas[name]).replace("schemas/SnowflakeType", "schemas/SnowflakeOrNumber")
        schemas[name] = json.loads(text)
    schemas["SnowflakeOrNumber"] = {**schemas["SnowflakeType"], "type": ["string", "integer"], "minimum": 0}
    return description


def problems(method: str, template: str, path: Json, query: Mapping[str, str], body: object) -> Iterator[str]:
    """What is wrong with a request. A multipart request's `body` is its payload_json."""
    item = _description()["paths"].get(template, {})
    operation = item.get(method.lower())
    if operation is None:
        yield "the description has no such operation"
        return
    declared = {
        (p["in"], p["name"]): p["schema"]
        for p in item.get("parameters", []) + operation.get("parameters", [])
    }
    for place, values in (("path", path), ("query", query)):
        for name, text in values.items():
            if schema := declared.get((place, name)):
                yield from _check(f"{place} {name}", _typed(text, schema), schema)
            else:
                yield f"unknown {place} parameter {name}"
    if "requestBody" in operation:
        yield from _check("body", body, operation["requestBody"]["content"]["application/json"]["schema"])
    elif body is not None:
        yield "this operation takes no body"


def _typed(text: str, schema: Json) -> object:
    if schema.get("type") == "boolean":
        return _BOOLEANS.get(text, text)
    return int(text) if schema.get("type") == "integer" and text.isdecimal() else text


def _check(place: str, value: Any, schema: Json) -> Iterator[str]:
    validator = Draft202012Validator({**schema, "components": _description()["components"]})
    for error in validator.iter_errors(value):
        cause = _cause(error)
        yield f"{place}{cause.json_path[1:]}: {cause.message[-200:]}"


def _cause(error: ValidationError) -> ValidationError:
    """Where no choice of a union fits, the complaint of the choice whose `type` was right."""
    other_choices = {
        inner.relative_schema_path[0]
        for inner in error.context
        if list(inner.relative_path) == ["type"] or (not inner.relative_path and inner.validator == "type")
    }
    meant = [inner for inner in error.context if inner.relative_schema_path[0] not in other_choices]
    return _cause(meant[0]) if meant else error
