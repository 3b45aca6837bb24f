"""What `stat` meets on other people's machines: no /proc, perf's habits, a service that escapes."""
import json

import pytest

from support.counts import MILLION, assert_exact, assert_no_value, by_name, first, stat
from support.fleet import boot

TIMES = "-e duration_time,user_time,system_time,instructions:u"


def attached(program):
    """Counts a user's shell, which then becomes the program."""
    return f"""rm -f go; mkfifo -m 666 go
        /usr/bin/setpriv --reuid user sh -c 'read line <go; exec {program} 8000000 sleep=300' &
        task=$!
        exec 3>go
        {stat("-e instructions:u,cycles:u -p $task")} sh -c 'echo >&3; sleep 1'"""


@pytest.fixture(scope="module")
def seen():
    return boot({
        "times": stat(f"{TIMES} workload 100000000 sleep=200"),
        "times of intervals": stat(f"{TIMES} -a -A -I 100 sleep 0.15"),
        "times without children": stat(f"{TIMES} --no-inherit workload fork=8000000"),
        "time sampled": "pmukit record -e user_time true",
        "escapes": "cp workload /bin/setuid; chmod 4755 /bin/setuid; " + attached("/bin/setuid"),
        "stays": attached("workload"),
        "no /proc": "unshare -m sh -c \"umount -l /proc && test ! -e /proc/self && "
                    + stat("-e task-clock workload region=8000000 worker=4000000") + '"',
    })


def test_perfs_times_are_events(seen):
    result = seen["times"].check().json()
    values = by_name(result["events"])
    for event, field in [("duration", "elapsed"), ("user", "user"), ("system", "system")]:
        assert_exact(values[f"{event}_time"], result[f"{field}_ns"], 0)
    assert result["elapsed_ns"] >= 300 * MILLION
    assert result["user_ns"] == pytest.approx(100 * MILLION, rel=0.25)


def test_an_interval_of_cpus_has_a_duration_and_no_user_time(seen):
    interval = json.loads(seen["times of intervals"].check().stdout.splitlines()[0])
    assert_exact(first(interval), interval["elapsed_ns"], 0)
    assert_no_value(by_name(interval["events"])["user_time"], "not-counted", "command-only")
    assert first(interval["per_cpu"][0])["name"] == "instructions:u"


def test_a_childs_time_does_not_pass_for_the_commands_own(seen):
    values = by_name(seen["times without children"].check().json()["events"])
    assert values["duration_time"]["status"] == "exact"
    assert_no_value(values["user_time"], "not-counted", "command-only")


def test_a_time_cannot_be_sampled(seen):
    assert seen["time sampled"].status == 2
    assert "stat-only" in seen["time sampled"].stderr


def test_a_watched_process_that_gains_privilege_is_noticed(seen):
    for value in seen["escapes"].check().json()["events"]:
        assert (value["status"], value["reason_id"]) == ("partial", "privileged-program")
    assert_exact(first(seen["stays"].check().json()), 8 * MILLION, MILLION)


def test_regions_arrive_without_proc(seen):
    region, = seen["no /proc"].check().json()["regions"]
    assert_exact(first(region), 12 * MILLION, 100_000)
