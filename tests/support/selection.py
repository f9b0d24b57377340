"""Which tests a run takes: `--long`, `--firefox`, and the markers that bear on them."""

from pathlib import Path

import pytest

_TESTS = Path(__file__).parents[1]
_SDK_FOLDERS = [str(_TESTS / "sdk"), str(_TESTS / "browser/sdk")]


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests marked long")
    parser.addoption(
        "--firefox",
        action="store_true",
        help="run only tests that use a browser, in Firefox; by default the SDK's",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with --long, or when its file is named")
    config.addinivalue_line("markers", "sabotage: a long test of the fault probe itself, which CI leaves out")
    config.addinivalue_line("markers", "chromium_only(reason): skipped in Firefox, for this reason")
    if config.option.firefox and config.args_source != pytest.Config.ArgsSource.ARGS:
        config.args = _SDK_FOLDERS


def pytest_report_header(config):
    return [] if config.option.long else ["long tests: left out, except in files that are named; see --long"]


def pytest_collection_modifyitems(config, items):
    named = {(config.invocation_params.dir / each.partition("::")[0]).resolve() for each in config.args}

    def is_wanted(item):
        if config.option.firefox and not _uses_a_browser(item):
            return False
        return config.option.long or not item.get_closest_marker("long") or item.path.resolve() in named

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)
    for item in items:
        if config.option.firefox and (marker := item.get_closest_marker("chromium_only")):
            item.add_marker(pytest.mark.skip(*marker.args, **marker.kwargs))


def _uses_a_browser(item):
    """A fixture that serves both SDKs asks for the browser only once its parameter is "js"."""
    given = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return "browser" in item.fixturenames or any(type(each) is str and each == "js" for each in given)
