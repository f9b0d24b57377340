"""What the code can put on the wire, the protocol names."""

import re
from typing import get_args

from grantlane.battle.rules import Reason
from grantlane.errors import STATUS
from tests.docs.pages import ROOT, text_of

PAGES = (
    "protocol",
    "economy",
    "accounts",
    "support",
    "jobs",
    "backups",
    "console",
    "boards",
    "tiles",
    "pvp",
    "arena",
)
PROTOCOL = "".join(text_of(f"docs/reference/{page}.md") for page in PAGES)


def left_out(names):
    return sorted(name for name in names if f"`{name}`" not in PROTOCOL)


def test_every_route(plain):
    paths = plain.http.get("/schema/openapi.json").json()["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    assert "PATCH /api/save" in routes
    # An alias, or a route with one method, may go by its path alone.
    assert [route for route in left_out(routes) if left_out(route.split()[1:])] == []


def test_every_error_with_its_status():
    rows = re.findall(r"^\| (\d{3}) \| `(\w+)` \|", PROTOCOL, re.MULTILINE)
    assert {code: int(status) for status, code in rows} == STATUS


def test_every_flag():
    source = "".join(map(text_of, ROOT.glob("backend/**/*.py")))
    kinds = re.findall(r'(?:\.flag\(|\._doubt\(|rebuild_parts\(\s*\w+,)\s*"(\w+)"', source)
    assert {"save_near_limit", "item_forged", "part_damaged"} <= set(kinds), "the search has gone blind"
    assert left_out([*kinds, *(f"battle_{reason}" for reason in get_args(Reason))]) == []
