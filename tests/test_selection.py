"""No option of the test command drops a test that it should run."""

import os
import subprocess
import sys

import pytest

from tests.docs.pages import ROOT

TESTS = """
import pytest

@pytest.fixture
def browser(): ...

def test_short(): ...

@pytest.mark.long
def test_long(): ...

def test_page(browser): ...

@pytest.mark.chromium_only("it needs DevTools")
def test_devtools(browser): ...

@pytest.mark.parametrize("sdk", ["python", "js"])
def test_sdk(sdk): ...
"""
USUAL = {"short", "page", "devtools", "sdk[python]", "sdk[js]"}


@pytest.mark.parametrize(
    ("arguments", "run"),
    [
        ([], USUAL),
        (["--long"], USUAL | {"long"}),
        (["test_it.py"], USUAL | {"long"}),
        (["test_it.py::test_long"], {"long"}),
        (["--firefox", "."], {"page", "sdk[js]"}),
    ],
)
def test_the_options_choose_the_tests(tmp_path, arguments, run):
    (tmp_path / "test_it.py").write_text(TESTS)
    said = subprocess.check_output(
        [sys.executable, "-m", "pytest", "-p", "tests.support.selection", "-rp", *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        text=True,
    )
    assert {line.partition("::test_")[2] for line in said.splitlines() if line.startswith("PASSED")} == run
