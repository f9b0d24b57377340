import pytest

PAGE = {"Origin": "https://game.example"}


def preflight(api, origin):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "authorization,content-encoding,content-type",
    }
    return api.http.options("/api/save", headers=headers)


def test_a_preflight_needs_no_login(tower):
    answer = preflight(tower, PAGE["Origin"])
    assert answer.is_success and answer.headers["access-control-allow-origin"] == "*"
    assert "PATCH" in answer.headers["access-control-allow-methods"]
    # Browsers do not let `*` stand for Authorization.
    allowed = answer.headers["access-control-allow-headers"].lower()
    assert "authorization" in allowed and "content-encoding" in allowed


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/api/save", 200),
        ("POST", "/api/save", 400),
        ("GET", "/api/ops/flags", 401),
        ("GET", "/api/nothing", 404),
        ("DELETE", "/api/save", 405),
    ],
)
def test_a_page_can_read_every_answer(player, method, path, status):
    answer = player.request(method, path, headers=PAGE)
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (status, "*")
    assert "retry-after" in answer.headers["access-control-expose-headers"].lower()
    assert ("code" in answer.json()) == (status != 200)


def test_origins_can_be_narrowed(serve):
    api = serve("", cors_origins=(PAGE["Origin"],))
    for ask in (preflight, lambda api, origin: api.http.get("/api/save", headers={"Origin": origin})):
        assert ask(api, PAGE["Origin"]).headers["access-control-allow-origin"] == PAGE["Origin"]
        assert "access-control-allow-origin" not in ask(api, "https://other.example").headers
