"""Both SDKs' types and plain calls, written from the OpenAPI document. A test fails while one is stale."""

from pathlib import Path

from grantlane.platform.web.openapi import Json
from tools.wire import python, typescript
from tools.wire.model import Wire

_CLIENTS = Path(__file__).parents[2] / "clients"


def sources(document: Json) -> dict[Path, str]:
    wire = Wire(document)
    return {
        _CLIENTS / "js/src/generated/shapes.ts": typescript.shapes(wire),
        _CLIENTS / "js/src/generated/routes.ts": typescript.routes(wire),
        _CLIENTS / "python/grantlane_client/_shapes.py": python.shapes(wire),
        _CLIENTS / "python/grantlane_client/_routes.py": python.routes(wire),
    }
