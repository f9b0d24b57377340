"""The wire in TypeScript."""

import json
import re

from grantlane.platform.web.openapi import Json
from tools.wire.model import NOTICE, Field, Route, Wire, alternatives

_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
_ESCAPED = r"${encodeURIComponent(\1)}"


def shapes(wire: Wire) -> str:
    text = f"// {NOTICE}\n"
    for shape in wire.shapes.values():
        fields = "".join(f"  {_field(each)};\n" for each in shape.fields)
        text += f"\n{_comment(shape.about)}export interface {shape.name} {{\n{fields}}}\n"
    return text


def routes(wire: Wire) -> str:
    head = f"""// {NOTICE}

import {{ type Call, type Write, get, post }} from "../machine/net/http.js";
import type * as shapes from "./shapes.js";
"""
    return head + "".join(map(_route, wire.routes))


def _route(route: Route) -> str:
    parameters = [f"{name}: string" for name in route.in_path]
    path = f"`{re.sub(r'{(.*?)}', _ESCAPED, route.path)}`" if route.in_path else f'"{route.path}"'
    if route.query:
        optional = "?" * all(each.is_optional for each in route.query)
        parameters.append(f"query{optional}: {{ {'; '.join(map(_field, route.query))} }}")
    if route.body:
        parameters.append(f"body: shapes.{route.body}")
    if route.is_write:
        kind, made = "Write", f"({{ path: {path}, body }})"
    elif route.method == "GET":
        kind, made = "Call", f"get({path}{', query' * bool(route.query)})"
    else:
        kind, made = "Call", f"post({path}, {'body' if route.body else '{}'})"
    name = re.sub("_(.)", lambda found: found[1].upper(), route.name)
    signature = f"({', '.join(parameters)}): {kind}<shapes.{route.answer}>"
    return f"\n{_comment(route.about)}export const {name} = {signature} =>\n  {made};\n"


def _comment(text: str) -> str:
    return f"/** {' '.join(text.split())} */\n" if text else ""


def _field(field: Field) -> str:
    return f"{field.name}{'?' * field.is_optional}: {_type(field.schema)}"


def _type(schema: Json) -> str:
    return " | ".join(dict.fromkeys(map(_one_type, alternatives(schema))))


def _one_type(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"])
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if schema.get("type") == "array":
        member = _type(schema.get("items") or {})
        return f"({member})[]" if " | " in member else f"{member}[]"
    if schema.get("type") != "object":
        return _PLAIN.get(schema.get("type", ""), "unknown")
    others = _type(schema.get("additionalProperties", {}))
    if known := "".join(f"{name}: {_type(each)}; " for name, each in schema.get("properties", {}).items()):
        return f"{{ {known}[more: string]: {others} }}"
    return f"Record<string, {others}>"
