"""Thin clients for tests: they keep a token, an epoch and a `ver`, and hide nothing else."""

import json
import threading
import uuid
import zlib
from concurrent.futures import ThreadPoolExecutor
from random import Random

from grantlane_client._edits import edits_between
from tests.support.postgres import query


def key():
    return uuid.uuid4().hex


def ok(response):
    assert response.status_code == 200, response.text[:500]
    return response.json()


def refused(response, status, code):
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (response.status_code, problem["code"]) == (status, code), response.text[:500]
    assert problem["status"] == status and problem["detail"]
    return problem


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


class Api:
    def __init__(self, http, ops_key, clock, database_url):
        self.http = http
        self.url = str(http.base_url)
        self.ops_key = ops_key
        self.clock = clock
        self.database_url = database_url

    def player(self, device=None, realm="main", *, opened=True):
        """The same `device` again is a second tab of one account."""
        player = Player(self, device or key(), realm)
        if opened:
            player.open()
        return player

    def ops(self, door, body=None, **params):
        """A GET, or a POST if there is a body."""
        headers = {"Authorization": f"Bearer {self.ops_key}"}
        method = "GET" if body is None else "POST"
        return self.http.request(method, f"/api/ops/{door}", json=body, params=params, headers=headers)

    def sql(self, sql, *arguments):
        return query(self.database_url, sql, *arguments)


class Player:
    """Methods that write return the response, for `ok` or `refused`. Those that read return the answer."""

    def __init__(self, api, device, realm):
        self.api, self.device, self.realm = api, device, realm
        login = ok(api.http.post("/api/auth/device", json={"device_id": device}))
        self.token, self.account = login["token"], login["account_id"]
        self.epoch, self.ver = "none", 0

    def request(self, method, path, body=None, *, headers=None, **params):
        """`body` is sent as it is if it is bytes."""
        content = body if body is None or isinstance(body, bytes) else compact(body)
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        params = {"realm": self.realm, **params}
        return self.api.http.request(method, path, content=content, params=params, headers=headers)

    def get(self, path, **params):
        return ok(self.request("GET", path, **params))

    def open(self, **body):
        opened = ok(self.request("POST", "/api/save/open", body))
        self.epoch, self.ver = opened["epoch"], opened["ver"]
        return opened

    def body(self, field, value, **fields):
        """The bytes of a save's body. `value` goes in as it is if it is bytes."""
        envelope = compact({"epoch": self.epoch, "base_ver": self.ver, "write_id": key(), **fields})
        return b'%b,"%b":%b}' % (
            envelope[:-1],
            field.encode(),
            value if isinstance(value, bytes) else compact(value),
        )

    def save(self, data, **fields):
        return self._follow(self.request("POST", "/api/save", self.body("data", data, **fields)))

    def patch(self, operations, **fields):
        return self._follow(self.request("PATCH", "/api/save", self.body("patch", operations, **fields)))

    def edit(self, old, new, **fields):
        """Send the edits that lead from one save to another. Each goes in as it is if it is bytes."""
        old, new = (each if isinstance(each, bytes) else compact(each) for each in (old, new))
        return self.edits(edits_between(old, new), zlib.crc32(new), **fields)

    def edits(self, edits, crc32, **fields):
        return self._follow(
            self.request("PATCH", "/api/save", self.body("edits", edits, crc32=crc32, **fields))
        )

    def _follow(self, response):
        if response.status_code == 200:
            self.ver = response.json()["ver"]
        return response

    def data(self):
        return self.get("/api/save")["data"]

    def text(self):
        """The stored save's exact bytes."""
        return self.request("GET", "/api/save").content.partition(b',"data":')[2][:-1]

    def battle(self, encounter="floor-1", **fields):
        body = {"epoch": self.epoch, "event_id": key(), "chain": "run", "encounter": encounter, "won": True}
        return self.request("POST", "/api/battle", body | fields)

    def pending(self):
        return self.get("/api/grants/pending")["grants"]

    def wallet(self):
        return self.get("/api/wallet")["balances"]

    def ops(self, door, body=None, **params):
        return self.api.ops(door, body, account=self.account, realm=self.realm, **params)

    def gift(self, *ids, **fields):
        """Mint these items through the ops door, and return the grant."""
        return ok(self.ops("grants", {"gid": key(), "items": [{"id": each} for each in ids], **fields}))[
            "grant"
        ]

    def inventory(self):
        return ok(self.ops("inv"))

    def history(self):
        return ok(self.ops("history"))["versions"]

    def flags(self):
        return ok(self.ops("flags"))["kinds"]


def together(*actions):
    """Run each action on a thread of its own, all released at once, and return their results in order."""
    start = threading.Barrier(len(actions))

    def run(action):
        start.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run, actions))


def put(path, value):
    """A JSON Patch that sets one member of an object."""
    return [{"op": "add", "path": path, "value": value}]


def noise(seed, size):
    """Text that compresses by only half, and is the same for the same seed."""
    return Random(seed).randbytes(size // 2).hex()
