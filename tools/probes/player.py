"""A new random account, and one tab that plays it."""

import secrets
from typing import Any

from tools.probes.api import Answer, Api, Json, Unexpected


def new_key() -> str:
    return secrets.token_hex(16)


class Player:
    """It follows `epoch` and `ver` as a client would. Keyword arguments override a request's fields."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.device_id = f"probe-{new_key()}"
        self.first_login = self.log_in()
        login = self.first_login.ok()
        self.token: str = login["token"]
        self.account: str = login["account_id"]
        self.epoch = ""
        self.ver = 0

    def log_in(self) -> Answer:
        return self.api.send("POST", "/api/auth/device", None, {"device_id": self.device_id})

    def send(self, method: str, path: str, body: Json | bytes | None = None, **query: str | int) -> Answer:
        return self.api.send(method, path, self.token, body, **query)

    def ops(self, door: str, body: Json | None = None) -> Answer:
        method = "GET" if body is None else "POST"
        return self.api.send(method, f"/api/ops/{door}", self.api.ops_key, body, account=self.account)

    def open(self, **fields: Any) -> Answer:
        answer = self.send("POST", "/api/save/open", fields)
        self.epoch, self.ver = answer.ok()["epoch"], answer.ok()["ver"]
        return answer

    def save(self, data: Json, **fields: Any) -> Answer:
        return self._write("POST", {"data": data} | fields)

    def patch(self, *operations: Json, **fields: Any) -> Answer:
        return self._write("PATCH", {"patch": operations} | fields)

    def battle(self, **fields: Any) -> Answer:
        body = {
            "epoch": self.epoch,
            "event_id": new_key(),
            "chain": "tower",
            "encounter": "floor-1",
            "won": True,
        }
        return self.send("POST", "/api/battle", body | fields)

    def ask(self, door: str, **fields: Any) -> Answer:
        """A write to one of the economy's doors."""
        return self.send("POST", f"/api/{door}", {"epoch": self.epoch, "request_id": new_key()} | fields)

    def gift(self, *item_ids: str, **fields: Any) -> Answer:
        return self.ops("grants", {"gid": new_key(), "items": [{"id": each} for each in item_ids]} | fields)

    def load(self) -> Json:
        return self.send("GET", "/api/save").ok()

    def pending(self, after: int = 0) -> list[Json]:
        grants: list[Json] = self.send("GET", "/api/grants/pending", after=after).ok()["grants"]
        return grants

    def gold(self) -> int:
        return int(self.send("GET", "/api/wallet").ok()["balances"].get("gold", 0))

    def free_tile(self) -> int:
        """One that nobody holds, so that no player loses theirs to a probe."""
        for tile in reversed(self.send("GET", "/api/tiles", limit=1000).ok()["tiles"]):
            if not (tile["heat"] or tile["frozen"] or tile["reserved_until"]):
                return int(tile["tile"])
        raise Unexpected("every tile is held")

    def held(self) -> dict[str, int]:
        """The copies of each uid, by the item table."""
        return {row["uid"]: row["copies"] for row in self.ops("inv").ok()["rows"]}

    def tombs(self) -> dict[str, Json]:
        return {tomb["uid"]: tomb for tomb in self.ops("inv").ok()["tombs"]}

    def flags(self) -> dict[str, int]:
        return dict(self.ops("flags").ok()["kinds"])

    def history(self) -> list[Json]:
        return list(self.ops("history").ok()["versions"])

    def _write(self, method: str, fields: Json) -> Answer:
        body = {"epoch": self.epoch, "base_ver": self.ver, "write_id": new_key()} | fields
        answer = self.send(method, "/api/save", body)
        if answer.status == 200:
            self.ver = answer.body["ver"]
        return answer
