"""Each gets a 4xx with its code, and changes nothing."""

import pytest

from tests.support.client import ok, refused

SAVE = b'{"a":["%b"],"maxFloor":1}' % (b"x" * 100)
DEEP = b"[" * 100_000 + b"]" * 100_000
NOT_JSON = {
    "cut": b'{"a":[1,',
    "bad UTF-8": b'"\xff\xfe"',
    "surrogate as UTF-8": b'"\xed\xa0\xbd"',
    "deep arrays": DEEP,
    "deep objects": b'{"a":' * 100_000 + b"1" + b"}" * 100_000,
    "deep and cut": b"[" * 100_000,
    "raw NUL in a key": b'{"a\0b":1}',
    "NaN": b"NaN",
    "bad escape": b'"\\u12"',
}
HUGE = [b"9" * 5000, b"1e400", b"9223372036854775808", b"-1"]


@pytest.fixture(scope="module")
def saved(tower):
    player = tower.player()
    ok(player.save(SAVE))
    return player


@pytest.fixture
def player(saved):
    yield saved
    standing = saved.get("/api/save/status", epoch=saved.epoch)
    assert (saved.text(), standing["ver"], standing["stale"]) == (SAVE, 1, False)


def ops(player, door, body):
    headers = {"Authorization": f"Bearer {player.api.ops_key}"}
    return player.request("POST", f"/api/ops/{door}", body, headers=headers, account=player.account)


@pytest.mark.parametrize("value", NOT_JSON.values(), ids=NOT_JSON)
def test_what_is_not_json_is_refused_wherever_it_sits(player, value):
    extra = b'{"request_id":"r","device_id":"d","other":%b}' % value
    for answer in (
        player.save(SAVE[:-1] + b',"b":%b}' % value),
        player.save(SAVE + b',"other":%b' % value),
        player.patch(b'[{"op":"add","path":"/b","value":%b}]' % value),
        player.request("POST", "/api/save", value),
        player.request("POST", "/api/save/open", extra),
        player.request("POST", "/api/auth/device", extra),
        ops(player, "reset", extra),
    ):
        refused(answer, 400, "bad_request")


@pytest.mark.parametrize("method", ["POST", "PATCH"])
@pytest.mark.parametrize("body", [b"", b"{}", b"[]", b"null", b'{"data":{},"patch":[]}'])
def test_a_body_of_the_wrong_shape(player, method, body):
    refused(player.request(method, "/api/save", body), 400, "bad_request")


@pytest.mark.parametrize("value", [None, 1, "{}"])
def test_a_save_is_an_object_and_a_patch_an_array(player, value):
    refused(player.save(value), 400, "bad_request")
    refused(player.patch(value), 400, "bad_request")


@pytest.mark.parametrize("path", ["/a/-", "/copy{n}"])
def test_a_patch_that_doubles_the_save_sixty_times(player, path):
    source = "/a" if path == "/a/-" else ""
    doubling = [{"op": "copy", "from": source, "path": path.format(n=n)} for n in range(60)]
    assert refused(player.patch(doubling), 413, "too_large")["limit"] == 16_000_000


@pytest.mark.parametrize("number", HUGE, ids=lambda number: number[:8])
def test_huge_numbers(player, number):
    body = player.body("data", SAVE).replace(b'"base_ver":1', b'"base_ver":' + number)
    refused(player.request("POST", "/api/save", body), 400, "bad_request")
    refused(player.save(SAVE[:-1] + b',"grantAck":{"through":%b}}' % number), 422, "bad_ack")
    refused(player.patch([{"op": "remove", "path": f"/a/{number.decode()}"}]), 422, "bad_patch")
    refused(ops(player, "rollback", b'{"request_id":"r","id":%b}' % number), 400, "bad_request")
    refused(player.ops("flags", days=number.decode()), 400, "bad_request")
    refused(player.request("GET", "/api/grants/pending", after=number.decode()), 400, "bad_request")


@pytest.mark.parametrize("text", [b'"a\\u0000b"', b'"\\ud83d"', b'""', b'"%b"' % (b"k" * 201)], ids=len)
def test_a_key_that_cannot_be_stored(player, text):
    for field in ("write_id", "epoch"):
        body = player.body("data", SAVE, **{field: "KEY"}).replace(b'"KEY"', text)
        refused(player.request("POST", "/api/save", body), 400, "bad_request")
    refused(player.request("POST", "/api/save/open", b'{"request_id":%b}' % text), 400, "bad_request")
    refused(ops(player, "reset", b'{"request_id":%b}' % text), 400, "bad_request")


@pytest.mark.parametrize("realm", ["", "a%00b", "main%0A", "%ff", "r" * 65])
def test_a_bad_realm(player, realm):
    headers = {"Authorization": f"Bearer {player.token}"}
    refused(player.api.http.post(f"/api/save/open?realm={realm}", headers=headers), 400, "bad_request")


@pytest.mark.parametrize(
    "operation",
    [7, {}, {"op": "swap", "path": ""}, {"op": "add", "path": "/b"}, {"op": "remove", "path": "/\0"}],
)
def test_a_bad_operation(player, operation):
    refused(player.patch([operation]), 422, "bad_patch")
