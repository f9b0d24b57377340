import re

import pytest

from tests.docs.pages import PAGES, ROOT, prose


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))
    assert [link for link in links if not resolves(page, link)] == []


def test_the_index_lists_every_page():
    index, docs = prose("docs/README.md"), ROOT / "docs"
    pages = [page.relative_to(docs) for page in docs.glob("**/*.md") if page.parent.name != "research"]
    assert [page for page in map(str, pages) if f"({page})" not in index] == ["README.md"]
