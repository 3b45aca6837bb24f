"""Every block of the manual is run as it is printed, or says why it cannot be."""
import contextlib
import json

import pytest

from manual.likeness import is_part_of, looks_like, split_session
from manual.pages import PAGES, BadMark, blocks
from manual.runner import run_blocks

BLOCKS = [block for page in PAGES for block in blocks(page)]


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    """Of the pages that this run has selected, whole, as a block may need those before it."""
    pages = {item.callspec.params["block"].page for item in request.session.items
             if getattr(item, "function", None) is test_block}
    chosen = []
    for block in BLOCKS:
        with contextlib.suppress(BadMark):
            if block.page in pages and block.check:
                chosen.append(block)
    return run_blocks(chosen, tmp_path_factory.mktemp("manual"))


@pytest.mark.parametrize("block", BLOCKS, ids=str)
def test_block(block, outcomes):
    if block.excuse:
        pytest.skip(f"{block}: {block.excuse}")
    if block.own_test:
        assert "block_for(__file__" in block.own_test.read_text(), "it does not read the block"
        return
    check, real = block.check, outcomes[block].stdout
    assert outcomes[block].status == check.status, real
    if block.language == "console":
        assert looks_like(split_session(block.text)[1], real), f"the real output is:\n{real}"
    elif block.language == "text":
        assert looks_like(block.text, real), f"the real output is:\n{real}"
    elif block.language == "json":
        assert is_part_of(json.loads(block.text), json.loads(real)), f"the real output is:\n{real}"
