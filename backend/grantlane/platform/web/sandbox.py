"""The console runs in a sandbox, so its origin is `null` and it calls the ops doors as a stranger would.

They are open to that origin whatever GRANTLANE_CORS_ORIGINS says. They take only a key in a header, so a page
without one gains nothing.
"""

from typing import Any

_READABLE = {"access-control-allow-origin": "null", "vary": "Origin"}
_PREFLIGHT = _READABLE | {
    "access-control-allow-methods": "GET, POST",
    "access-control-allow-headers": "authorization, content-type",
    "access-control-max-age": "86400",
}


def is_from_console(scope: Any) -> bool:
    return scope["path"].startswith("/api/ops/") and (b"origin", b"null") in scope["headers"]


async def serve(app: Any, scope: Any, receive: Any, send: Any) -> None:
    async def readably(message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *_encoded(_READABLE)]
        await send(message)

    if scope.get("method") == "OPTIONS":
        await send({"type": "http.response.start", "status": 204, "headers": _encoded(_PREFLIGHT)})
        await send({"type": "http.response.body", "body": b""})
    else:
        headers = [each for each in scope["headers"] if each[0] != b"origin"]
        await app(scope | {"headers": headers}, receive, readably)


def _encoded(headers: dict[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode()) for name, value in headers.items()]
