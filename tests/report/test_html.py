"""The HTML report, in headless Chromium."""
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import perfdata
from support.report import report

HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>&amp;\"'"
QUIET = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def page(library, tmp_path_factory):
    root = tmp_path_factory.mktemp("page")
    (root / "tmp").mkdir()
    (root / "tmp/perf-1.map").write_text(f"10000 100 {HOSTILE}\n")
    shutil.copy(library.path, root)
    start, parse, render = map(library.at, ["start", "parse", "render"])
    path = perfdata.write(root / "perf.data", [
        perfdata.comm("<img src=x>"), library.mmap(), perfdata.mmap("//anon", 0x10000),
        perfdata.lost(7), *[perfdata.sample(parse, parse, start)] * 3,
        perfdata.sample(0x10004, render, start)])
    return report("--html", "--symfs", root, path).check().stdout


def browse(page, scratch):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("there is no chromium on PATH")
    (scratch / "page.html").write_text(page)
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    shown = subprocess.run([browser, *QUIET, *as_root, f"--user-data-dir={scratch}/profile",
                            "--window-size=1200,900", "--dump-dom", f"file://{scratch}/page.html"],
                           capture_output=True, text=True, timeout=200, check=True)
    return shown.stdout


@pytest.fixture(scope="module")
def seen(page, tmp_path_factory):
    driver = Path(__file__).with_name("drive_page.js").read_text()
    shown = browse(f"{page}<script>{driver}</script>", tmp_path_factory.mktemp("browser"))
    return json.loads(html.unescape(re.findall(r"<html[^>]*>(\{.*\})</html>", shown)[0]))


def test_it_needs_no_other_file(page):
    assert "default-src 'none'" in page
    assert not re.search(r"https?:|<link|url\(|<script[^>]* src", page)


def test_the_status_comes_first(seen):
    assert seen["statusIsFirst"]
    assert seen["status"] == ["partial", "7 samples found the buffer full"]


def test_a_profile_with_a_note_is_not_said_to_add_up(tmp_path):
    stored = bytearray(Path(__file__).with_name("ledger-v1.data").read_bytes())
    first_note = 104 + 88 + 1280 - 384
    stored[first_note:first_note + 9] = b"unchecked"
    (tmp_path / "noted").write_bytes(stored)
    shown = browse(report("--html", "--symfs", tmp_path, tmp_path / "noted").stdout, tmp_path)
    assert "Note: unchecked" in shown and ">Nothing was lost or throttled.<" in shown


def test_names_stay_text(seen):
    assert HOSTILE in seen["frames"] and seen["table"][:2] == ["parse", HOSTILE]
    assert seen["threads"] == ["<img src=x>"]
    assert seen["elements"] == 3  # the data, the page's script and the test's


def test_zoom(seen):
    assert seen["width"] == pytest.approx(0.25, abs=0.005)
    assert seen["zoomed"] == {"frames": ["all", "<img src=x>", "start", "render", HOSTILE],
                              "width": 1}
    assert seen["afterEscape"] == seen["frames"]


def test_search_counts_recursion_once(seen):
    assert seen["search"] == {"frames": ["parse", "parse"], "matched": ["75.00% matched"],
                              "table": ["parse"]}
