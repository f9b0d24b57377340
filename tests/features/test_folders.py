"""A feature is its folder, and one line."""

import re
import shutil
from pathlib import Path

import httpx
import pytest

import grantlane
from grantlane import features
from tests.support.client import Api, ok, refused
from tests.support.server import running_server

PACKAGE = Path(grantlane.__file__).parent
REMOVABLE = {"tiles": "/api/tiles", "arena": "/api/arena"}


def texts(folder):
    return {path.relative_to(PACKAGE): path.read_text() for path in folder.rglob("*.py")}


def test_each_imports_only_the_earlier_ones_that_it_names():
    assert {path.parent.name for path in PACKAGE.glob("features/*/feature.py")} == set(features.NAMES)
    for place, (name, feature) in enumerate(zip(features.NAMES, features.shipped(), strict=True)):
        source = "".join(texts(PACKAGE / "features" / name).values())
        imported = set(re.findall(r"grantlane\.features(?:\.| import )(\w+)", source)) - {name}
        assert imported == set(feature.needs) <= set(features.NAMES[:place]), name


def test_only_the_list_names_tiles_outside_their_folder():
    naming = [path for path, text in texts(PACKAGE).items() if re.search(r"(?i)(?<![a-z])tile", text)]
    assert [str(path) for path in naming if "tiles" not in path.parts] == ["features/__init__.py"]


@pytest.mark.long
@pytest.mark.parametrize("name", REMOVABLE)
def test_the_server_runs_without_it(name, tmp_path, own_database_url):
    copy = tmp_path / "backend/grantlane"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns(name))
    for shipped in ("alembic", "console", "clients", "examples"):
        (tmp_path / shipped).symlink_to(PACKAGE.parents[1] / shipped)
    listed = copy / "features/__init__.py"
    listed.write_text(listed.read_text().replace(f'    "{name}",\n', ""))
    (tmp_path / "game.toml").write_text("[encounters.floor-1]")
    options = {"game": tmp_path, "database_url": own_database_url, "env": {"PYTHONPATH": str(copy.parent)}}
    with running_server(**options) as server, httpx.Client(base_url=server.url, trust_env=False) as http:
        player = Api(http, server.ops_key, None, None).player()
        refused(player.request("GET", REMOVABLE[name]), 404, "not_found")
        paths = ok(http.get("/schema/openapi.json"))["paths"]
        assert [path for path in REMOVABLE.values() if path not in paths] == [REMOVABLE[name]]
        ok(player.save({"hero": "Ash"}))
        assert ok(player.battle())["credited"]
        assert player.get("/api/me/export")["tables"]["saves"][0]["data"] == {"hero": "Ash"}
        ok(player.request("POST", "/api/me/delete", {"confirm": player.account}))
