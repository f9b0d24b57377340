"""The wire in Python."""

import json
import re

from grantlane.platform.web.openapi import Json
from tools.wire.model import NOTICE, Field, Route, Wire, alternatives

_HEAD = f"# {NOTICE}\n# ruff: noqa: E501\n# fmt: off\n\n"
_PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def shapes(wire: Wire) -> str:
    text = f"{_HEAD}from typing import Any, Literal, NotRequired, TypedDict\n"
    for shape in wire.shapes.values():
        text += f"\n\nclass {shape.name}(TypedDict):\n{_docstring(shape.about)}"
        for field in shape.fields:
            kind = _type(field.schema)
            text += f"    {field.name}: {f'NotRequired[{kind}]' if field.is_optional else kind}\n"
    return text


def routes(wire: Wire) -> str:
    imports = """from typing import Literal

from grantlane_client import _shapes as shapes
from grantlane_client._calls import Call, Write, in_path
"""
    return _HEAD + imports + "".join(map(_route, wire.routes))


def _route(route: Route) -> str:
    parameters = [f"{name}: str" for name in route.in_path]
    path = re.sub("{(.*?)}", r"{in_path(\1)}", route.path)
    arguments = ["f" * bool(route.in_path) + f'"{path}"']
    if route.body:
        parameters.append(f"body: shapes.{route.body}")
    if route.method == "POST":
        arguments.append("body" if route.body else "{}")
    if route.query:
        parameters += ["*", *map(_keyword, route.query)]
        members = (f'"{each.name}": {each.name}' for each in route.query)
        arguments.append(f"query={{{', '.join(members)}}}")
    kind = "Write" if route.is_write else "Call"
    return (
        f"\n\ndef {route.name}({', '.join(parameters)}) -> {kind}[shapes.{route.answer}]:\n"
        f"{_docstring(route.about)}    return {kind}({', '.join(arguments)})\n"
    )


def _keyword(field: Field) -> str:
    return f"{field.name}: {_type(field.schema)}{' | None = None' * field.is_optional}"


def _docstring(text: str) -> str:
    return f'    """{" ".join(text.split())}"""\n' if text else ""


def _type(schema: Json) -> str:
    return " | ".join(
        sorted(set(map(_one_type, alternatives(schema))), key=lambda each: (each == "None", each))
    )


def _one_type(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"])
    if "enum" in schema:
        return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
    if schema.get("type") == "array":
        return f"list[{_type(schema.get('items') or {})}]"
    if schema.get("type") == "object":
        return f"dict[str, {_type(schema.get('additionalProperties', {}))}]"
    return _PLAIN.get(schema.get("type", ""), "Any")
