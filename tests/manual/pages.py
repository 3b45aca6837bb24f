"""The manual's pages, and the blocks in them with their marks (docs/architecture.md)."""
import argparse
import functools
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class BadMark(Exception):
    """A block that has no mark, or one that would check nothing."""


@dataclass(frozen=True)
class Check:
    place: str
    lab_options: tuple
    commands: str
    file: str | None
    frame: str | None
    status: int


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    mark: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"

    @property
    def excuse(self):
        """Why the block cannot be checked, if it is so marked."""
        found = re.fullmatch(r"unchecked: (\S+\s+\S.*)", self.mark, re.S)
        return found and found[1]

    @property
    def own_test(self):
        found = re.fullmatch(r"checked by (\S+)", self.mark)
        return found and ROOT / found[1]

    @property
    def check(self):
        """How tests/manual is to run the block; None if it is not to."""
        if self.excuse or self.own_test:
            return None
        if not self.language:
            raise BadMark(f"{self}: a block needs a fence that names its language")
        first, _, commands = self.mark.partition("\n")
        found = re.fullmatch(r"check (host|lab|bare-metal)( .*)?", first)
        if not found:
            raise BadMark(f"{self}: the block has no mark; see docs/architecture.md")
        parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
        parser.add_argument("--file")
        parser.add_argument("--frame")
        parser.add_argument("--status", type=int, default=0)
        options, lab_options = parser.parse_known_args(shlex.split(found[2] or ""))
        if found[1] == "host" and lab_options:
            raise BadMark(f"{self}: the host takes no {lab_options[0]}")
        if found[1] == "bare-metal" and self.language != "c":
            raise BadMark(f"{self}: only C runs on bare metal")
        if self.language not in ("sh", "console", "c", "dts") and not commands:
            raise BadMark(f"{self}: the mark has no commands to check the block with")
        return Check(found[1], tuple(lab_options), commands, **vars(options))


@functools.cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def inline_tokens(page, kind):
    return [child for token in tokens(page) for child in token.children or []
            if child.type == kind]


def blocks(page):
    found, before = [], None
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            comment = before and re.fullmatch(r"\s*<!--(.*)-->\s*", before.content, re.S)
            found.append(Block(page, token.map[0] + 1, token.info.strip(), token.content,
                               comment[1].strip() if comment else ""))
        before = token if token.type == "html_block" else None
    return found


def block_for(test_file, number=0):
    """The text of a block that is marked as checked by this test."""
    return [block.text for page in PAGES for block in blocks(page)
            if block.own_test == Path(test_file).resolve()][number]


def anchors(page):
    """The headings, as GitHub names them in links."""
    page_tokens = tokens(page)
    return {re.sub(r"[^\w\- ]", "", title.content.lower()).replace(" ", "-")
            for opening, title in zip(page_tokens, page_tokens[1:])
            if opening.type == "heading_open"}
