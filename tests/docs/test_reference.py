"""What the code can put on the wire, the reference names."""

import re
from typing import get_args

from grantlane.base.errors import ERRORS, Code
from grantlane.features.battle.rules import Reason
from tests.docs.pages import ROOT, text_of
from tools import reference
from tools.reference import game_toml


def left_out(names):
    pages = "".join(map(text_of, reference.FOLDER.glob("*.md")))
    return sorted(name for name in names if f"`{name}`" not in pages)


def test_the_pages_and_the_sdks_files_that_come_from_the_code_are_fresh():
    written = reference.pages() | reference.sdk_sources()
    stale = [path.name for path, text in written.items() if text_of(path) != text]
    assert stale == [], "run ./dev reference"


def test_every_route(plain):
    paths = plain.http.get("/schema/openapi.json").json()["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    assert "PATCH /api/save" in routes
    assert left_out(routes) == []


def test_every_error():
    assert set(ERRORS) == set(get_args(Code))


def test_every_flag():
    source = "".join(map(text_of, ROOT.glob("backend/**/*.py")))
    kinds = re.findall(r'(?:\.flag\(|\._doubt\(|rebuild_parts\(\s*\w+,)\s*"(\w+)"', source)
    assert {"save_near_limit", "item_forged", "part_damaged"} <= set(kinds), "the search has gone blind"
    assert left_out([*kinds, *(f"battle_{reason}" for reason in get_args(Reason))]) == []


def test_every_key_of_game_toml_is_explained_on_the_page_that_it_links_to():
    sections = game_toml.sections()
    assert sections["tiles"]["tiles.count"] == "a whole number from 1 to 10,000"
    for name, keys in sections.items():
        words = set(re.findall(r"\w+", text_of(reference.FOLDER / game_toml.page_of(name))))
        assert set(re.findall("[a-z_]+", " ".join(keys).replace("/path", ""))) - words == set(), name
