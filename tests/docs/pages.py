"""Reading the docs."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose(page):
    return _BLOCK.sub("", text_of(page))


def blocks(page, heading, language):
    """The code blocks in this language under a second-level heading."""
    section = text_of(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [code for named, code in _BLOCK.findall(section) if named == language]
