import re

import pytest

from grantlane.core.save import ops_routes, routes
from tests.support.client import ok


def test_the_schema_lists_the_doors_and_every_shape_that_it_names(tower):
    answer = tower.http.get("/schema")
    document = ok(answer)
    assert document == ok(tower.http.get("/schema/openapi.json"))
    listed = {f"{method.upper()} {path}" for path, methods in document["paths"].items() for method in methods}
    assert listed > {door.name for door in (*routes.DOORS, *ops_routes.DOORS)}
    named = set(re.findall(r'"#/components/schemas/([^"]+)"', answer.text))
    assert named == document["components"]["schemas"].keys()
    assert "regression" in document["paths"]["/api/save"]["patch"]["responses"]["409"]["description"]


def test_the_page_for_people_loads_nothing_from_outside(tower):
    page = tower.http.get("/schema", headers={"Accept": "text/html"})
    assert page.headers["content-type"].startswith("text/html") and "PATCH /api/save" in page.text
    assert not re.search(r"https?://|<link", page.text)
    assert re.findall(r'src="(.*?)"', page.text) == ["/ops/schema.js"]


@pytest.mark.parametrize("door", ["inv", "flags"])
def test_an_alias_answers_as_its_namesake(tower, player, door):
    ok(player.save({"bag": [{"uid": "never minted"}]}))
    headers = {"Authorization": f"Bearer {tower.ops_key}"}
    alias = ok(player.request("GET", f"/api/backup/{door}", headers=headers, account=player.account))
    assert alias == ok(player.ops(door)) and any(alias.values())


def test_the_document_is_built_once(serve, monkeypatch):
    api = serve("")
    first = ok(api.http.get("/schema"))
    monkeypatch.setattr("grantlane.platform.web.openapi.document", None)
    assert ok(api.http.get("/schema/openapi.json")) == first
