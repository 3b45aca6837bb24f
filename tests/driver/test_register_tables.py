"""Each entry of a table of register readers names its own counter: the lab has only eight."""
import re
import subprocess

from support.paths import BUILD

DRIVER = BUILD / "firmware-aarch64/src/driver/libpmukit_driver.a"
COUNTERS = [f"pmevcntr{number}_el0" for number in range(31)] + ["pmccntr_el0"]
PMICNTR = "s3_3_c9_c4_0"


def reads(table):
    """The register of each `mrs` in the table, by its offset there."""
    listing = subprocess.run(["aarch64-linux-gnu-objdump", "-d", DRIVER], check=True,
                             capture_output=True, text=True).stdout
    start, body = re.search(rf"^(\w+) <{table}>:\n(.*?)(?:\n\n|\Z)", listing, re.M | re.S).groups()
    return {int(address, 16) - int(start, 16): register.replace("pmicntr_el0", PMICNTR)
            for address, register in re.findall(r"^ *(\w+):.*\tmrs\t\w+, (\w+)", body, re.M)}


def test_entry_n_reads_counter_n():
    assert reads("pmk_drv_readers") == {8 * n: name for n, name in enumerate([*COUNTERS, PMICNTR])}


def test_a_pair_is_read_high_low_high():
    assert reads("pmk_drv_pair_readers") == {
        24 * pair + 8 * step: COUNTERS[2 * pair + half]
        for pair in range(15) for step, half in enumerate((1, 0, 1))}
