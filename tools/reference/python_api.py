"""The one list of the Python names that a studio's code may import, and its page."""

from importlib import import_module

# For each module: what it is for, and its public names. None is every name in its `__all__`.
_MODULES: dict[str, tuple[str, tuple[str, ...] | None]] = {
    "grantlane.rules": (
        "It has the types that [a game's hooks](game-folder.md#rulespy) take and give.",
        None,
    ),
    "grantlane.extend": ("A game's [`feature.py`](feature-py.md) is written with these.", None),
    "grantlane.testing": ("It serves a game folder for [its tests](feature-py.md#testing).", None),
    "grantlane.plugin": (
        "It puts Grantlane [into your own Litestar app](../how-to/mount-in-litestar.md).",
        None,
    ),
    "grantlane_client": ("This is [the Python client](python-client.md).", None),
    "grantlane.app": (
        "`create_app(game, settings)` gives the server as a Litestar app. `create_service(game, settings)` gives "
        "it without HTTP: call `await service.pool.close()` when you are done with it.",
        ("create_app", "create_service"),
    ),
    "grantlane.game.load": (
        "`load_game(folder)` reads a game folder, or raises `GameError` with every mistake in it. Hand the "
        "result to `create_app`. Its attributes are not public.",
        ("load_game", "GameError"),
    ),
    "grantlane.settings": (
        "`create_app` takes a `Settings`. Make one yourself, or from [the variables](settings.md) with "
        "`read_environment(os.environ).settings(...)`.",
        ("Settings", "Steam", "Jwt", "read_environment", "Environment", "SettingsError"),
    ),
    "grantlane.db.migrate": (
        "Call `migrate(database_url, game)` before the app serves, and outside an event loop. Without `game`, "
        "the migrations of its `feature.py` are not run. It raises "
        "`NewerDatabase` if a later release has migrated the database.",
        ("migrate", "NewerDatabase"),
    ),
    "grantlane.clock": (
        "A test can give `create_app` a `clock` of its own: a function that returns an aware `datetime`.",
        ("Clock", "system_clock"),
    ),
    "grantlane.resources": ("It finds the example game.", ("example_game_folder",)),
    "grantlane.cli": (
        "`main(arguments)` runs [a command](commands.md), and returns its exit status.",
        ("main",),
    ),
}
_INTRODUCTION = """\
# The Python API

Most games need none of this page: they run `grantlane serve`, and import only `grantlane.rules` in their hooks.
The names below keep working in every later release, at these import paths. Anything else in the package may move or
change.
"""


def public_names() -> list[str]:
    return [f"{module}.{name}" for module in _MODULES for name in _names(module)]


def page() -> str:
    return _INTRODUCTION + "".join(
        f"\n## `{module}`\n\n{about}\n\nNames: {', '.join(f'`{name}`' for name in _names(module))}.\n"
        for module, (about, _) in _MODULES.items()
    )


def _names(module: str) -> tuple[str, ...]:
    return _MODULES[module][1] or tuple(import_module(module).__all__)
