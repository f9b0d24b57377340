"""The page of JSON shapes, and the words for a field's type and limits."""

from grantlane.config.model import MAX_INTEGER
from grantlane.platform.web.openapi import Json

_INTRODUCTION = """\
# Shapes

These are the JSON objects that [the routes](routes.md) take and give. A `?` marks a field that may be left out.
A client must ignore fields that it does not know, since a later release may add some.
"""
_WORDS = {"integer": "whole number", "boolean": "true or false", "array": "list"}


def page(document: Json) -> str:
    shapes = sorted(document["components"]["schemas"].items())
    return _INTRODUCTION + "".join(_shape(name, schema) for name, schema in shapes if name != "Problem")


def _shape(name: str, schema: Json) -> str:
    fields = [field(key, each, key in schema["required"]) for key, each in schema["properties"].items()]
    listed = "\n".join(f"- {each}" for each in fields) or "It has no fields."
    return "".join(f"\n{block}\n" for block in (f"## {name}", schema.get("description"), listed) if block)


def field(name: str, schema: Json, is_required: bool) -> str:
    default = schema.get("default")
    by_default = "" if default in (None, [], {}) else f", by default `{_spelled(default)}`"
    return f"`{name}{'' if is_required else '?'}`: {described(schema)}{by_default}"


def described(schema: Json, page: str = "") -> str:
    """`page` is where the shapes are, if not on the page that is being written."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}]({page}#{name.lower()})"
    if "anyOf" in schema:
        return " or ".join(described(each, page) for each in schema["anyOf"])
    if "enum" in schema:
        return " or ".join(f"`{_spelled(each)}`" for each in schema["enum"])
    kind = schema.get("format") or schema.get("type", "any JSON")
    if isinstance(kind, list):
        return " or ".join(_WORDS.get(each, str(each)) for each in kind)
    words = _WORDS.get(kind, str(kind)) + _limits(schema)
    if schema.get("prefixItems"):
        return f"list of ({'; '.join(described(each, page) for each in schema['prefixItems'])})"
    if member := schema.get("items") or schema.get("additionalProperties"):
        return f"{words}, each {described(member, page)}"
    return words


def _limits(schema: Json) -> str:
    for low, high, before, after in (
        ("minimum", "maximum", "", ""),
        ("minLength", "maxLength", "of ", " characters"),
        ("minItems", "maxItems", "of ", " members"),
        ("minProperties", "maxProperties", "of ", " members"),
    ):
        match schema.get(low), schema.get(high):
            case None, None:
                continue
            case least, None:
                return f" of at least {_spelled(least)}{after}"
            case None, most:
                return f" of at most {_spelled(most)}{after}"
            case least, most:
                return f" {before or 'from '}{_spelled(least)} to {_spelled(most)}{after}"
    return ""


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return {MAX_INTEGER: "2^53 - 1", -MAX_INTEGER: "-(2^53 - 1)"}.get(value, f"{value:,}")
    return str(value)
