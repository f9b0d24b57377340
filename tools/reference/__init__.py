"""The pages of docs/reference and the SDKs' files that are written from the code. A test fails while one is stale."""

from pathlib import Path

from grantlane.assembly import BUILT_IN
from grantlane.platform.web import openapi
from tools import wire
from tools.reference import commands, errors, flags, game_toml, python_api, routes, settings, shapes

FOLDER = Path(__file__).parents[2] / "docs/reference"
_NOTICE = "<!-- `./dev reference` writes this page from the code. -->\n"


def sdk_sources() -> dict[Path, str]:
    return wire.sources(openapi.document(BUILT_IN.doors_by_name()))


def pages() -> dict[Path, str]:
    doors = BUILT_IN.doors_by_name()
    document = openapi.document(doors)
    texts = {
        "routes.md": routes.page(doors, document),
        "shapes.md": shapes.page(document),
        "errors.md": errors.page(),
        "game-toml.md": game_toml.page(),
        "flags.md": flags.page(),
        "commands.md": commands.page(),
        "settings.md": settings.page(),
        "python-api.md": python_api.page(),
    }
    return {FOLDER / name: _NOTICE + text for name, text in texts.items()}
