"""A CPU goes offline during `stat` and `record`, and may come back."""
import json

import pytest

from stress.staging import boot
from support.counts import MILLION, first

WORK = 8 * MILLION
OFF, ON = (f"echo {state} >/sys/devices/system/cpu/cpu1/online" for state in (0, 1))
ON_0, ON_1 = (f"taskset -c {cpu} workload {WORK}" for cpu in (0, 1))

# What the measured command does, after what, and how often it runs WORK.
STORIES = {
    "nothing": ("", f"{ON_0}; {ON_1}", 2),
    "off": ("", f"{ON_1}; {OFF}; {ON_0}", 2),
    "off and back": ("", f"{ON_1}; {OFF}; {ON_0}; {ON}; {ON_1}", 3),
    "on": (OFF, f"{ON_0}; {ON}; {ON_1}", 2),
    "on and off again": (OFF, f"{ON_0}; {ON}; {ON_1}; {OFF}; sleep 0.1", 2),
}
STAT = "pmukit stat --json -o - -e instructions:u"
RECORD = "pmukit record -q -e cycles:u -c 100000"
TOOLS = {
    "stat": f"{STAT} sh -c '{{}}'",
    "stat -a": f"{STAT} -a sh -c '{{}}'",
    "stat -a -I": f"{STAT} -a -I 10 sh -c '{{}}'",
    "record": f"{RECORD} sh -c '{{}}' && pmukit report --json",
    "record -a": f"{RECORD} -a sh -c '{{}}' && pmukit report --json",
}


@pytest.fixture(scope="module", params=["--kernel 6.1", "--board big-little --cpus 4"])
def plugged(request):
    return boot({f"{tool}: {story}": f"{ON}\n{before}\n{template.format(during)}"
                 for tool, template in TOOLS.items()
                 for story, (before, during, _) in STORIES.items()}, f"--cpus 2 {request.param}")


@pytest.mark.parametrize("story", STORIES)
@pytest.mark.parametrize("tool", TOOLS)
def test_a_result_is_whole_or_says_that_cpus_changed(plugged, tool, story):
    outcome = plugged[f"{tool}: {story}"].check()
    if tool.startswith("record"):
        value = outcome.json()
        count = value["samples"] * 100_000
    else:
        last = outcome.stdout.splitlines()[-1] if "-I" in tool else outcome.stdout
        value = first(json.loads(last))
        count = value["value"]
    if story == "nothing" or "-a" not in tool and (tool == "stat" or story.startswith("off")):
        assert value["status"] == "exact" and count >= 0.9 * WORK * STORIES[story][2]
    else:
        assert (value["status"], value["reason_id"]) == ("partial", "cpus-changed")
        assert count >= 0.9 * WORK
