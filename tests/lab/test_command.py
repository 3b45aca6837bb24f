"""A command in the lab behaves as it would on the host: bytes, status, signals and files."""
import os
import random
import shutil
import signal
import subprocess
from types import SimpleNamespace

import pytest

from support import paths
from support.lab import run_lab

pytestmark = pytest.mark.usefixtures("warm_cache")

ARGUMENTS = ["", "two  words", "'\"\\$HOME `id` *", "line\nbreak\r\n", "--help", "--", "größe",
             os.fsdecode(b"\xff\xfe")]
EVERY_BYTE = bytes(range(256)) + random.Random(1).randbytes(1_000_000) + b"\r\n\xff"


def script(path, text, interpreter="/bin/sh"):
    path.write_text(f"#!{interpreter}\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def echoed():
    text = r"""printf '%s\0' "$@" >/dev/stderr; cat /dev/stdin
               setsid sleep 1000000 & trap '' TERM; kill 0; exit 42"""
    return run_lab("-q", "--", "/bin/sh", "-c", text, "sh", *ARGUMENTS, stdin=EVERY_BYTE)


def test_input_and_output_pass_byte_for_byte(echoed):
    assert echoed.raw_stdout == EVERY_BYTE


def test_arguments_pass_byte_for_byte_and_stderr_holds_nothing_else(echoed):
    assert echoed.raw_stderr == b"".join(os.fsencode(word) + b"\0" for word in ARGUMENTS)


def test_status_passes_although_a_process_is_left_running(echoed):
    assert echoed.status == 42


@pytest.fixture(scope="module")
def wrote(tmp_path_factory):
    here, outside = tmp_path_factory.mktemp("here"), tmp_path_factory.mktemp("outside")
    for name in ["same", "grows", "moved", "replaced", "removed"]:
        (here / name).write_text(name)
    (here / "away").symlink_to(outside)
    (here / "taken").mkdir()
    inode = (here / "same").stat().st_ino
    outcome = run_lab("-q", *(f"--add={file}" for file in here.iterdir() if file.is_file()),
                      "sh", "-c", """
        printf +more >>grows; mv moved replaced; rm removed
        mkdir -p a/b away; printf deep >'a/b/odd
name'; printf x >away/file; printf x >taken; ln -s /etc/passwd link
        printf tool >tool; chmod 4755 tool; ln tool twin
        head -c 5000000 /dev/zero >big""", cwd=here)
    return SimpleNamespace(here=here, outside=outside, outcome=outcome, inode=inode)


@pytest.mark.parametrize("name, content", [
    ("grows", b"grows+more"), ("replaced", b"moved"), ("a/b/odd\nname", b"deep"),
    ("tool", b"tool"), ("twin", b"tool"), pytest.param("big", bytes(5_000_000), id="big")])
def test_new_and_changed_files_come_back(wrote, name, content):
    assert (wrote.here / name).read_bytes() == content


def test_other_files_are_left_alone(wrote):
    assert (wrote.here / "same").stat().st_ino == wrote.inode
    assert (wrote.here / "removed").read_text() == "removed"
    assert not list(wrote.here.glob(".pmukit-lab-*"))


def test_a_result_stays_executable_but_not_setuid(wrote):
    assert (wrote.here / "tool").stat().st_mode & 0o7100 == 0o100


def test_links_do_not_come_back(wrote):
    assert not (wrote.here / "link").is_symlink()
    assert "link stays in the lab" in wrote.outcome.stderr


def test_results_that_cannot_be_written_are_named_and_nothing_lands_outside(wrote):
    assert not list(wrote.outside.iterdir())
    assert wrote.outcome.status == 125
    assert "cannot write away/file: it leads out of" in wrote.outcome.stderr
    assert "cannot write taken: Is a directory" in wrote.outcome.stderr


def test_an_installed_lab_runs_a_host_path_as_an_unprivileged_user(tmp_path):
    prefix = tmp_path / "prefix"
    subprocess.run(["cmake", "--install", paths.BUILD / "host", "--prefix", tmp_path / "first"],
                   check=True, capture_output=True)
    shutil.move(tmp_path / "first", prefix)
    (prefix / "lib/pmukit/aarch64").mkdir()
    script(prefix / "lib/pmukit/aarch64/pmukit", "echo installed")
    (tmp_path / "link").symlink_to(prefix / "bin/pmukit-lab")
    script(tmp_path / "job", "pmukit; id -un; touch made && kill -SEGV $$")

    done = subprocess.run([tmp_path / "link", "--unprivileged", "--no-results", "--", "./job"],
                          cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)

    assert (done.stdout, done.stderr) == (b"installed\nuser\n", b"")
    assert done.returncode == 128 + signal.SIGSEGV
    assert not (tmp_path / "made").exists()


def test_an_unknown_command_is_127():
    outcome = run_lab("--", "no-such-thing")
    assert outcome.status == 127
    assert "no-such-thing: no such command in the lab; --add" in outcome.stderr


def test_a_missing_interpreter_is_126(tmp_path):
    outcome = run_lab("--", script(tmp_path / "job", "true", interpreter=" /bin/bash -e"))
    assert outcome.status == 126
    assert "the lab has no /bin/bash;" in outcome.stderr


def test_an_unknown_sysctl_stops_the_run():
    outcome = run_lab("--sysctl", "kernel.no_such=1", "--", "echo", "ran")
    assert (outcome.status, outcome.stdout) == (125, "")
    assert "cannot set kernel.no_such=1" in outcome.stderr


def test_a_panic_shows_the_log():
    outcome = run_lab("--", "sh", "-c", "echo c >/proc/sysrq-trigger")
    assert outcome.status == 125
    assert "Kernel panic - not syncing: sysrq triggered crash" in outcome.stderr


def test_output_streams_and_ctrl_c_leaves_nothing_behind(tmp_path):
    command = [paths.LAB, "--timeout=120", "sh", "-c", "echo started; while :; do :; done"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path,
                          env={**os.environ, "TMPDIR": str(tmp_path)},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as lab:
        assert lab.stdout.readline() == b"started\n"
        with open(f"/proc/{lab.pid}/task/{lab.pid}/children") as children:
            qemu = int(children.read())
        lab.send_signal(signal.SIGINT)
    assert lab.returncode == -signal.SIGINT
    assert not os.path.exists(f"/proc/{qemu}")
    assert not list(tmp_path.iterdir())
