"""The page of routes."""

from collections.abc import Mapping, Sequence

from grantlane.platform.web.door import Door, Who
from grantlane.platform.web.openapi import Json
from tools.reference.shapes import described, field

_INTRODUCTION = """\
# Routes

This page lists every route. A running server gives the same list as OpenAPI at `/schema/openapi.json`, and as a page at
`/schema`, where you can try the players' routes. [The protocol](protocol.md) has the rules that all routes share.

- A route for **a player** takes the player's token, and `?realm=NAME` if the realm is not `main`.
- A route for **support** takes an ops key as its bearer token. If it is about an account, it takes `?account=ID` and
  `?realm=NAME` too.
- A game can add [routes of its own](feature-py.md#routes) under `/api/game/`.
- A `?` after a name marks what may be left out.
- Each route names the [errors](errors.md) that are particular to it. Any route can also give `bad_request`,
  `unauthorized`, `banned`, `forbidden`, `not_found`, `too_large`, `rate_limited`, `internal` and `unavailable`.

"""
_CALLERS: dict[Who, str] = {
    "anyone": "anyone",
    "player": "a player",
    "ops": "support, about one account",
    "ops_any": "support, about one account or all",
    "ops_all": "support",
}


def page(tagged: Mapping[str, Sequence[Door]], document: Json) -> str:
    contents = ", ".join(f"[{heading}](#{heading.lower().replace(' ', '-')})" for heading in tagged)
    text = f"{_INTRODUCTION}The groups are: {contents}.\n"
    for heading, doors in tagged.items():
        text += f"\n## {heading}\n"
        text += "".join(_route(door, document["paths"][door.path][door.method.lower()]) for door in doors)
    return text


def _route(door: Door, operation: Json) -> str:
    facts = [f"For {_CALLERS[door.who]}{', with the root key' if door.root else ''}."]
    if door.aliases:
        facts.append(f"It is also at {' and '.join(f'`{alias}`' for alias in door.aliases)}.")
    if body := operation.get("requestBody"):
        facts.append(f"Takes {_json(body)}.")
    facts.append(f"Gives {_json(operation['responses']['200'])}.")
    if door.refusals:
        facts.append(f"Errors: {', '.join(f'`{error.code}`' for error in door.refusals)}.")
    own = door.parameters["query"].__struct_encode_fields__ if "query" in door.parameters else ()
    query = [
        f"- Query {field(each['name'], each['schema'], each['required'])}\n"
        for each in operation["parameters"]
        if each["name"] in own
    ]
    return f"\n### `{door.name}`\n\n{door.description}\n\n- {' '.join(facts)}\n{''.join(query)}"


def _json(part: Json) -> str:
    content = part["content"].get("application/json")
    return described(content["schema"], "shapes.md") if content else "plain text"
