"""The man pages: clean roff, in step with --help and the headers, and installed."""
import re
import subprocess

from man import update
from support import paths
from support.man import PAGES, code_of, shown


def test_they_are_clean():
    said = subprocess.run(["mandoc", "-T", "lint", *PAGES], capture_output=True, text=True)
    # A clock that is behind is no fault of a page.
    assert [line for line in said.stdout.splitlines() if "date in the future" not in line] == []
    assert not said.stderr
    for page in PAGES:
        assert max(map(len, shown(page).splitlines())) <= 80, page


def test_they_are_in_step_with_the_help(helps):
    pages = update.updated_pages(paths.pmukit().parent)
    assert sorted(pages) == [page for page in PAGES if page.suffix == ".1"]
    for page, text in pages.items():
        assert page.read_text() == text, "run `make man`"
        words = " ".join(shown(page).split())
        for term, description in helps[page.stem].options().items():
            assert f"{term} {description}" in words
        for lines in helps[page.stem].examples.values():
            assert " ".join(lines) in words


def test_what_they_mention_exists(flags):
    sources = "".join(path.read_text() for path in [*paths.ROOT.glob("include/pmukit/*.h")])
    names = {name for page in PAGES for name in re.findall(
        r"[\w-]+", re.search(r"NAME\n(.*?) -\s", shown(page), re.DOTALL)[1])}
    for page in PAGES:
        text = shown(page)
        speaks_for = [page.stem] if page.stem in flags and page.stem != "pmukit" else flags
        known = {flag for name in speaks_for for spellings, _ in flags[name] for flag in spellings}
        # Its prose, that is: examples hold other programs' flags.
        prose = re.sub(r"\n(SYNOPSIS|EXAMPLES)\n.*?(?=\n[A-Z])", "", text, flags=re.DOTALL)
        assert set(re.findall(r"(?<!'pmukit stat )--[a-z][\w-]*\w", prose)) <= known, page
        assert set(re.findall(r"\b((?:lib)?pm[uk][\w-]+)\([13]\)", text)) <= names, page
        for word in re.findall(r"\b(?:pmk|PMK|PMUKIT)_\w+", text.partition("\n")[2][:-80]):
            assert re.search(rf"\b{word}\b", sources), (page, word)
        for name in re.findall(r"[\w-]+\.md\b", text):
            assert (paths.ROOT / "docs" / name).exists(), (page, name)


def test_their_prototypes_are_the_headers():
    for page in (page for page in PAGES if page.suffix == ".3"):
        subprocess.run(["cc", "-fsyntax-only", "-Werror", f"-I{paths.ROOT}/include", "-xc", "-"],
                       input=code_of(page, "SYNOPSIS"), text=True, check=True)


def test_they_are_installed_under_each_of_their_names():
    share = paths.DIST / "host/share"
    for page in PAGES:
        assert (share / f"man/man{page.suffix[1]}" / page.name).read_text() == page.read_text()
    assert (share / "man/man3/pmk_close.3").read_text() == ".so man3/pmk_open.3\n"
    assert (share / "man/man3/PMK_REGION_SCOPE.3").read_text() == ".so man3/pmk_region_begin.3\n"
