"""The manual's links lead to files and headings that exist."""

import re
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    parts = tokens(page)
    headings = [parts[at + 1].content for at, token in enumerate(parts) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / address.path if address.path else page
    return target.exists() and (not address.fragment or address.fragment in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_resolve(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    links = {link for token in inline if (link := token.attrGet("href") or token.attrGet("src"))}
    assert [link for link in links if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
