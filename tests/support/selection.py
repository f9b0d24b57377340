"""Which tests a run takes: `--firefox`, and the marker that bears on it."""

from pathlib import Path

import pytest

_TESTS = Path(__file__).parents[1]
_SDK_FOLDERS = [str(_TESTS / "sdk"), str(_TESTS / "browser/sdk")]


def pytest_addoption(parser):
    parser.addoption(
        "--firefox",
        action="store_true",
        help="run only tests that use a browser, in Firefox; by default the SDK's",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "chromium_only(reason): skipped in Firefox, for this reason")
    if config.option.firefox and config.args_source != pytest.Config.ArgsSource.ARGS:
        config.args = _SDK_FOLDERS


def pytest_collection_modifyitems(config, items):
    if not config.option.firefox:
        return
    config.hook.pytest_deselected(items=[item for item in items if not _uses_a_browser(item)])
    items[:] = filter(_uses_a_browser, items)
    for item in items:
        if marker := item.get_closest_marker("chromium_only"):
            item.add_marker(pytest.mark.skip(*marker.args, **marker.kwargs))


def _uses_a_browser(item):
    """A fixture that serves both SDKs asks for the browser only once its parameter is "js"."""
    given = item.callspec.params if hasattr(item, "callspec") else {}
    return "browser" in item.fixturenames or any(
        type(each) is str and each == "js" for each in given.values()
    )
