"""A stored profile keeps opening, and its ledger is laid out as docs/formats.md says."""
import json
import struct
import subprocess
from pathlib import Path

from support import paths

# Of `pmukit record -e cycles:u,cpu-clock -c 1000000 hot 40000000 migrate` on the board one-cluster.
STORED = Path(__file__).with_name("ledger-v1.data")

HEAD = struct.Struct("<8s6I3Q32s")
EVENT = struct.Struct("<8Q128s128s16s48s512s384s")
CORE_TYPE = struct.Struct("<60sI512s")


def fields(layout, offset):
    return [field.rstrip(b"\0").decode() if isinstance(field, bytes) else field
            for field in layout.unpack_from(STORED.read_bytes(), offset)]


def test_the_documented_layout():
    head = fields(HEAD, 104)
    assert head[:7] == ["PMUKITLG", 1, HEAD.size, 2, EVENT.size, 1, CORE_TYPE.size]
    assert head[-1] == "aarch64"
    cycles = fields(EVENT, 104 + HEAD.size)
    assert cycles[1:6] == [10, 10000000, 0, 0, 0]
    assert cycles[8:12] == ["cycles:u", "cycles:u", "partial", "cpus-uncovered"]
    name, midr, cpus = fields(CORE_TYPE, 104 + HEAD.size + 2 * EVENT.size)
    assert (name, midr >> 4 & 0xfff, cpus) == ("Cortex-A76", 0xd0b, chr(0b11))


def test_report_shows_the_stored_verdicts():
    done = subprocess.run([paths.pmukit(), "report", "--json", "-i", STORED], capture_output=True)
    assert [(event["event"], event["samples"], event["status"], event["reason_id"])
            for event in json.loads(done.stdout)["events"]] == [
        ("cycles:u", 10, "partial", "cpus-uncovered"), ("cpu-clock", 40, "exact", None)]
