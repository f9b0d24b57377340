"""Files for browsers: the JavaScript SDK, the console, and the game folder's public/."""

from pathlib import Path
from typing import Any, cast

from litestar import Request, route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from grantlane.resources import console_folder, sdk_folder

# A browser asks again each time, and is told 304 until the file changes.
_HEADERS = {"cache-control": "no-cache", "x-content-type-options": "nosniff"}
_CONSOLE_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "referrer-policy": "no-referrer",
    # The game shares this origin, and must get no handle on a window that holds an ops key.
    "cross-origin-opener-policy": "same-origin",
}


def pages(public: Path | None) -> HTTPRouteHandler:
    """Takes every path that no other route has."""
    sdk = StaticFiles(directory=sdk_folder(), check_dir=False)
    console = StaticFiles(directory=console_folder(), check_dir=False)
    game = StaticFiles(directory=public, html=True, check_dir=False)

    @route(
        ["/", "/{rest:path}"], http_method=["GET", "POST", "PATCH", "PUT", "DELETE", "HEAD"], status_code=200
    )
    async def handle(request: Request[Any, Any, Any]) -> ASGIApp:
        # The router drops a final slash, which is what tells a folder's index from a redirect to it.
        slash = "/" if request.scope["raw_path"].endswith(b"/") else ""
        scope = {**request.scope, "path": request.scope["path"].rstrip("/") + slash}
        names = request.scope["path"].strip("/").split("/")
        # A folder that is published tends to hold .git or .env too.
        if any(name.startswith(".") and name != ".well-known" for name in names):
            raise NotFoundException
        match names:
            case ["sdk", "grantlane.js" | "grantlane.classic.js"]:
                files, name, headers = sdk, names[1], _HEADERS
            case ["ops", *rest]:
                files, name, headers = console, "/".join(rest) or "index.html", _HEADERS | _CONSOLE_HEADERS
            case ["api" | "sdk", *_]:
                raise NotFoundException
            case _:
                files, name, headers = game, "/".join(names), _HEADERS
        try:
            response = await files.get_response(name, scope)
        except HTTPException:
            raise NotFoundException from None
        response.headers.update(headers)
        return cast(ASGIApp, response)

    return handle
