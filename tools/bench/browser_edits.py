"""How long the JavaScript SDK takes to find a save's edits and checksum, in Chromium.

    .venv/bin/python -m tools.bench.browser_edits TRACE...

A trace has one save a line. Each gets a new page, so that its first save meets code that is not yet compiled.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

_BUNDLE = Path(__file__).parents[2] / "clients/js/grantlane.js"
# The headless shell opens a page in a fraction of the time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Else Chromium calls its maker's hosts as it starts.
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# The texts are freshly made, as a game's are.
_NEXT = "(line) => { window.old = window.text; window.text = JSON.stringify(JSON.parse(line)); }"
_FIND = """{
  const start = performance.now();
  window.edits = sdk.editsBetween(old, text);
  sdk.crc32(text);
  performance.now() - start;
}"""
_SIZES = """() => {
  if (sdk.edited(old, edits) !== text) throw new Error("the edits give another text");
  return [sdk.byteLength(text), edits.length / 3, sdk.byteLength(JSON.stringify(edits))];
}"""


def load_differ(page: Page) -> None:
    """Give the page the shipped bundle's own functions, which it does not export, as `sdk`."""
    names = "window.sdk = { editsBetween, edited, crc32, byteLength };"
    page.add_script_tag(content=_BUNDLE.read_text() + names, type="module")
    page.wait_for_function("window.sdk")


def _measure(page: Page, saves: list[str]) -> Iterator[tuple[float, ...]]:
    """For each save: its bytes, its edits, their bytes, and the milliseconds by the clock and of CPU."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(1000 * float(each["value"]) for each in metrics if each["name"] == "ThreadTime")

    page.evaluate(_NEXT, saves[0])
    for save in saves[1:]:
        page.evaluate(_NEXT, save)
        before = cpu_ms()
        clock_ms = devtools.send("Runtime.evaluate", {"expression": _FIND})["result"]["value"]
        # The thread's time includes these calls, and the clock's includes whatever else the machine ran.
        used = cpu_ms() - before
        yield *page.evaluate(_SIZES), clock_ms, min(used, clock_ms)


def _row(browser: Browser, name: str, saves: list[str]) -> str:
    with browser.new_page() as page:
        load_differ(page)
        *sizes, clock, cpu = zip(*_measure(page, saves), strict=True)
    cells = [f"{statistics.median(each):,.0f}" for each in sizes]
    cells += [f"{statistics.median(ms):.1f} / {ms[0]:.1f} / {max(ms[1:] or ms):.1f}" for ms in (clock, cpu)]
    return f"| {name} | {' | '.join(cells)} |"


def _saves(trace: Path) -> list[str]:
    try:
        saves = [line for line in trace.read_text(encoding="utf-8").split("\n") if line.strip()]
        if len(saves) < 2 or not all(isinstance(json.loads(save), dict) for save in saves):
            raise ValueError("a trace has two or more lines, and each is a JSON object")
    except (OSError, ValueError) as error:
        sys.exit(f"{trace}: {error}")
    return saves


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("traces", nargs="+", type=Path, metavar="TRACE")
    traces = [(trace.stem, _saves(trace)) for trace in parser.parse_args().traces]
    found = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not (program := os.environ.get("GRANTLANE_TEST_CHROMIUM") or found):
        sys.exit("This needs Chromium on PATH, or at GRANTLANE_TEST_CHROMIUM.")
    print("Sizes are medians. Times are the median / the first save / the worst of the rest.\n")
    print("| Trace | Save, bytes | Edits | Edits, bytes | Clock, ms | CPU, ms |")
    print("|---|---|---|---|---|---|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        for name, saves in traces:
            print(_row(browser, name, saves), flush=True)


if __name__ == "__main__":
    main()
