"""The manual's pages, and the examples and links in them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WALKTHROUGHS = [page for page in PAGES if page.parent.name == "walkthroughs"]
FILE_COMMENT = r"# (?P<name>[\w/-]+\.\w+)(?P<adds>, at the end)?\n"


@dataclass(frozen=True)
class Code:
    """A fenced block or, with no `language`, a span within a sentence."""

    page: Path
    line: int
    language: str | None
    text: str

    def __str__(self):
        return f"{name_of(self.page)}:{self.line}"

    @property
    def file(self):
        """A walkthrough's block that starts with `# exam.toml` is that file's text."""
        return self.language and self.page in WALKTHROUGHS and re.match(FILE_COMMENT, self.text)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


every_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def code_in(page):
    for token in _tokens(page):
        if token.type == "fence":
            yield Code(page, token.map[0] + 1, token.info, token.content)
        for span in token.children or ():
            if span.type == "code_inline":
                yield Code(page, token.map[0] + 1, None, span.content)


def every_block(language):
    blocks = [code for page in PAGES for code in code_in(page) if code.language == language]
    blocks = [block for block in blocks if not block.file]  # test_walkthroughs.py uses those.
    assert blocks
    return pytest.mark.parametrize("block", blocks, ids=str)


def links_in(page):
    spans = (span for token in _tokens(page) for span in token.children or ())
    return [span.attrs[key] for span in spans for key in ("href", "src") if key in span.attrs]


def anchors_in(page):
    """As GitHub makes them from the headings."""
    tokens = _tokens(page)
    titles = (tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open")
    plain = (re.sub(r"\]\(.*?\)", "", title).lower() for title in titles)
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in plain}
