"""kernel.perf_user_access goes off under a reader on another CPU: see docs/library.md."""
import pytest

from stress.staging import boot

TRIALS = 20
SAFE = {
    "with PMK_NO_REGISTERS": "STRESS_NO_REGISTERS=1",
    "with PMUKIT_NO_REGISTERS": "PMUKIT_NO_REGISTERS=1",
    "stopped meanwhile": "STRESS_PAUSES=1",
}
EXPOSED = {"only reading": "", "mostly working": "STRESS_WORK=100000"}


@pytest.fixture(scope="module", params=["--kernel 6.1", "--kernel 6.12 --board big-little"])
def switched(request):
    return boot({name: f"STRESS_ROUNDS={TRIALS} {setting} stress switch-from-other-cpu"
                 for name, setting in {**SAFE, **EXPOSED}.items()}, f"--cpus 2 {request.param}")


@pytest.mark.parametrize("name", SAFE)
def test_each_way_out_always_survives(switched, name):
    assert switched[name].check().json()["survived"] == TRIALS


@pytest.mark.parametrize("name, most_deaths", [("only reading", TRIALS - 2),
                                               ("mostly working", 2)])
def test_only_a_read_that_is_under_way_dies_and_none_goes_wrong(switched, name, most_deaths):
    seen = switched[name].check().json()
    assert seen["survived"] + seen["illegal"] == TRIALS
    assert seen["illegal"] <= most_deaths
