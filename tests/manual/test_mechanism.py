"""The checks of the manual fail when a page is wrong."""
import pytest

from manual.likeness import is_part_of, looks_like, split_session
from manual.pages import BadMark, blocks
from manual.runner import run_blocks

REAL = """
  32.450 ms  task-clock       0.99  CPUs busy
  8,011,228  instructions:u  956.2  M/s   partial

  on a Cortex-A76
"""


def block_of(tmp_path, text):
    page = tmp_path / "page.md"
    page.write_text(text)
    [block] = blocks(page)
    return block


@pytest.mark.parametrize("shown, alike", [
    ("7 us task-clock 1.00 CPUs busy\n12 instructions:u 1.0 G/s partial\non a Cortex-A76", True),
    ("7 us task-clock ...\n...\non a Cortex-A76", True),
    ("...\non a Cortex-A53", False),
    ("...\n12 instructions:u 1.0 G/s exact\n...", False),
    ("...\n- instructions:u 1.0 G/s partial\n...", False),
    ("7 us task ...\n...", False),
    ("7 us task-clock ...\non a Cortex-A76", False),
    ("", False)])
def test_shown_output_may_differ_in_its_numbers_alone(shown, alike):
    assert looks_like(shown, REAL) == alike


@pytest.mark.parametrize("shown, alike", [
    ({"events": [{"name": "b", "value": 7}]}, True), ({"events": [{"name": "c"}]}, False),
    ({"events": [{"name": "a", "value": 7}]}, False), ({"event": []}, False)])
def test_shown_json_may_leave_fields_out(shown, alike):
    real = {"schema": 1, "events": [{"name": "a", "value": None}, {"name": "b", "value": 2}]}
    assert is_part_of(shown, real) == alike


def test_a_session_splits_into_commands_and_output():
    assert split_session("$ a \\\n  b\nout\n$ c\n") == ("a \\\n  b\nc\n", "out\n")


@pytest.mark.parametrize("text", [
    "```sh\ntrue\n```", "    true", "<!-- check host -->\n```\ntrue\n```",
    "<!-- check host -->\n\nProse.\n\n```sh\ntrue\n```", "<!-- unchecked: -->\n```sh\ntrue\n```",
    "<!-- check host -->\n```json\n{}\n```", "<!-- check host --fiel x -->\n```sh\ntrue\n```"])
def test_a_block_that_nothing_would_check_is_refused(tmp_path, text):
    with pytest.raises(BadMark):
        block_of(tmp_path, text).check


@pytest.mark.parametrize("language, text, passes", [
    ("sh", "true", True), ("sh", "false\ntrue", False), ("sh", "sudo true", False),
    ("c", "int main(void) { return 0; }", True), ("c", "int main(void) { return 1; }", False),
    ("c", "int main(void) { int unused; return 0; }", False)])
def test_a_failing_command_or_a_warning_fails_its_block(tmp_path, language, text, passes):
    block = block_of(tmp_path, f"<!-- check host -->\n```{language}\n{text}\n```")
    assert (run_blocks([block], tmp_path)[block].status == 0) == passes


@pytest.mark.parametrize("interrupts, passes", [("<1 7 4>", True), ("<1 7>", False),
                                                ("<0 7 4>", False), ("<1 7 4", False)])
def test_a_wrong_node_fails_its_block(tmp_path, interrupts, passes):
    node = f'/ {{ pmu {{ compatible = "arm,armv8-pmuv3"; interrupts = {interrupts}; }}; }};'
    block = block_of(tmp_path, f"<!-- check host --frame board -->\n```dts\n{node}\n```")
    assert (run_blocks([block], tmp_path)[block].status == 0) == passes
