import http.client

import pytest

from grantlane.game.load import load_game
from grantlane.platform.web.service_workers import GUARD, guarded
from tests.support.client import ok, refused


@pytest.fixture
def site(serve, tmp_path):
    public = tmp_path / "public"
    (public / "levels").mkdir(parents=True)
    files = {
        "index.html": "home",
        "main.js": "1",
        "levels/index.html": "levels",
        "é x.txt": "e",
        ".env": "hidden",
    }
    for name, text in files.items():
        (public / name).write_text(text)
    (tmp_path / "game.toml").write_text("# hidden")
    (public / "link.toml").symlink_to(tmp_path / "game.toml")
    return serve("", public=load_game(tmp_path).public)


def test_the_public_folder_is_served_at_the_root(site):
    assert site.http.get("/").text == "home"
    assert site.http.get("/é x.txt").text == "e"
    assert site.http.get("/main.js").headers["content-type"].startswith("text/javascript")
    levels = site.http.get("/levels", follow_redirects=True)
    assert (levels.url.path, levels.text) == ("/levels/", "levels")


def test_an_unchanged_file_is_not_sent_again(site):
    etag = site.http.get("/main.js").headers["etag"]
    assert site.http.get("/main.js", headers={"If-None-Match": etag}).status_code == 304


def test_nothing_outside_the_folder_or_hidden_in_it_is_served(site):
    odd = [
        "/../game.toml",
        "/%2e%2e/game.toml",
        "/ops/../pyproject.toml",
        "/sdk/package.json",
        "//etc/passwd",
    ]
    for path in ["/game.toml", "/link.toml", "/.env", "/main.js/x", "/%00", "/" + "x" * 5000, *odd]:
        # Not httpx, which would tidy the path first.
        connection = http.client.HTTPConnection(site.http.base_url.host, site.http.base_url.port)
        connection.request("GET", path)
        assert connection.getresponse().status == 404, path
        connection.close()


def test_a_game_with_no_pages_and_an_unknown_route_get_a_problem(serve):
    api = serve("", public=None)
    refused(api.http.get("/"), 404, "not_found")
    refused(api.http.post("/api/nothing"), 404, "not_found")
    refused(api.http.get("/api/claim/daily"), 405, "method_not_allowed")


def test_another_origin_may_import_the_sdk(plain):
    answer = plain.http.get("/sdk/grantlane.js", headers={"Origin": "https://game.example"})
    assert answer.headers["content-type"].startswith("text/javascript")
    assert answer.headers["access-control-allow-origin"] == "*"


def test_the_console_comes_with_its_policy(plain):
    for path in ("/ops", "/ops/"):
        answer = plain.http.get(path)
        assert answer.status_code == 200
        assert answer.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")


def test_a_client_learns_the_shape_of_the_save(player, plain):
    shape = ok(player.request("GET", "/api/game"))
    assert shape["inventory"]["slots"] == ["/party/*/weapon"]
    assert (shape["ack"], shape["offline_rewards"]) == ("/grantAck", ["offline"])
    assert ok(plain.player().request("GET", "/api/game"))["inventory"] is None


@pytest.mark.parametrize(
    ("script", "start"),
    [
        (b"importScripts('a.js'); a.import\n'b'; import('c')", GUARD),
        (b"// import a from 'a'\n/* import 'b' */ `\nimport 'c'`; \"import {d} from 'd'\"", GUARD),
        (b"\xef\xbb\xbf#!/bin/node\n/* a */ 'use strict';", b'"use strict";' + GUARD + b"///bin"),
        (b'/* a */import{b as c}from"./d.js"', b"import"),
        (b"let a;\nimport b, * as c from './d.js'", b"import"),
        (b"import {\n  a, // b\n} from './d.js'", b"import"),
        (b"export * from './d.js'", b"import"),
    ],
    ids=range(7),
)
def test_a_service_worker_gets_the_guard_in_a_form_that_it_can_run(script, start):
    assert guarded(script).startswith(start) and guarded(script).count(b"\n") == script.count(b"\n")


def test_only_a_request_for_a_worker_gets_the_guard(site):
    headers = {"Service-Worker": "script", "If-None-Match": site.http.get("/main.js").headers["etag"]}
    assert site.http.get("/main.js", headers=headers).content == GUARD + b"1"
    for path in ("/ops/main.js", "/", "/nothing.js"):
        assert site.http.get(path, headers=headers).status_code == 404
