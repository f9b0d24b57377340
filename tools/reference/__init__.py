"""The pages of docs/reference that are written from the code. A test fails while one is stale."""

from pathlib import Path

from grantlane.app import all_doors
from grantlane.ops.usage.meter import Meter
from grantlane.platform.web import openapi
from tools.reference import commands, errors, python_api, routes, settings, shapes

FOLDER = Path(__file__).parents[2] / "docs/reference"
_NOTICE = "<!-- `./dev reference` writes this page from the code. -->\n"


def pages() -> dict[Path, str]:
    doors = all_doors(Meter())
    document = openapi.document(doors)
    texts = {
        "routes.md": routes.page(doors, document),
        "shapes.md": shapes.page(document),
        "errors.md": errors.page(),
        "commands.md": commands.page(),
        "settings.md": settings.page(),
        "python-api.md": python_api.page(),
    }
    return {FOLDER / name: _NOTICE + text for name, text in texts.items()}
