"""Requests and their answers. A 429 or a 503 is waited out and sent again."""

import json
import re
from dataclasses import dataclass
from time import monotonic, sleep
from typing import Any, NamedTuple

import httpx

Json = dict[str, Any]

# The longest honest wait is for the login limit, which refills within a minute.
_PATIENCE_SECONDS = 90


class Unexpected(Exception):
    """An answer from which the probe cannot go on."""


class Cost(NamedTuple):
    rows: int
    trips: int


@dataclass(frozen=True)
class Answer:
    response: httpx.Response
    # The refusals that were waited out before this answer.
    earlier: tuple["Answer", ...] = ()

    @property
    def status(self) -> int:
        return self.response.status_code

    @property
    def body(self) -> Json:
        try:
            body: Json = self.response.json()
        except ValueError:
            raise Unexpected(f"{self}, which is not JSON") from None
        return body

    @property
    def code(self) -> str | None:
        return self.body.get("code")

    @property
    def cost(self) -> Cost:
        fields = dict(re.findall(r"(\w+)=(\d+)", self.response.headers.get("grantlane-cost", "")))
        if not fields.keys() >= {"rows", "trips"}:
            raise Unexpected(f"{self}, with no Grantlane-Cost header")
        return Cost(int(fields["rows"]), int(fields["trips"]))

    def ok(self) -> Json:
        if self.status != 200:
            raise Unexpected(f"{self}: {self.response.text[:200]}")
        return self.body

    def __str__(self) -> str:
        request = self.response.request
        return f"{request.method} {request.url.path} answered {self.status}"


@dataclass(frozen=True)
class Api:
    http: httpx.Client
    ops_key: str

    def send(
        self, method: str, path: str, token: str | None, body: Json | bytes | None = None, **query: str | int
    ) -> Answer:
        content = compact(body) if isinstance(body, dict) else body
        headers = {"content-type": "application/json"} | (
            {"authorization": f"Bearer {token}"} if token else {}
        )
        deadline = monotonic() + _PATIENCE_SECONDS
        earlier: list[Answer] = []
        while True:
            response = self.http.request(method, path, content=content, params=query, headers=headers)
            wait = response.headers.get("retry-after", "")
            if response.status_code not in (429, 503) or not wait.isdigit():
                return Answer(response, tuple(earlier))
            earlier.append(Answer(response))
            if monotonic() + int(wait) > deadline:
                raise Unexpected(f"{earlier[-1]}, and waiting {_PATIENCE_SECONDS} seconds does not help")
            sleep(int(wait))


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
