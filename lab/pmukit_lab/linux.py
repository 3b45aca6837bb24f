"""Run a command on Debian's kernel. The other half of this file is init.sh."""
import dataclasses
import io
import secrets
import tempfile
from pathlib import Path

from . import initramfs, kernel, results, streams
from .emulator import Emulator, Sink
from .errors import LabError, TimedOut, warn
from .machine import Boot
from .options import Job, Options
from .workdir import Workdir

COMMAND_LINE = " ".join([
    "console=ttyAMA0 panic=-1 hostname=lab",
    # Page-table isolation makes the emulator drop its whole TLB at each system call.
    "kpti=0",
    # The slowest parts of the boot that no command depends on: self-tests of the ciphers, an
    # entropy source, blktrace, and the names of constants in the formats of tracepoints.
    "cryptomgr.notests initcall_blacklist=jent_mod_init,init_blk_tracer,trace_eval_init",
])
LOG_LINES_SHOWN = 60


def run(job: Job, options: Options, device_tree: Path | None, scratch: Path) -> int:
    """Return the command's exit status."""
    end_token = secrets.token_hex(16)
    boot = _prepare(job, options, device_tree, scratch, end_token)
    log, report = io.BytesIO(), io.BytesIO()
    emulator = Emulator(options.machine, boot,
                        streams.writer(streams.STDERR) if options.verbose else log.write)
    with tempfile.TemporaryFile(dir=scratch) as archive:
        sinks: list[Sink] = [streams.writer(streams.STDOUT), streams.writer(streams.STDERR),
                             archive.write, report.write]
        outputs = [streams.MarkedStream(end_token, sink) for sink in sinks]
        streams.forward_stdin(emulator.add_port(log.write))
        for output in outputs:
            emulator.add_port(output)

        def done() -> bool:
            failed = outputs[-1].ended and report.getvalue().startswith(b"error")
            return failed or all(output.ended for output in outputs)

        try:
            emulator.run(options.timeout, options.verbose, done)
        except TimedOut as error:
            raise TimedOut(_with_log(str(error), log)) from error
        if not done():
            raise LabError(_with_log("the machine stopped before the command had ended", log))
        status = _exit_status(report.getvalue())
        if job.results:
            archive.seek(0)
            results.unpack(archive, job.results)
    return status


def _prepare(job: Job, options: Options, device_tree: Path | None, scratch: Path,
             end_token: str) -> Boot:
    arch = options.machine.arch
    workdir = Workdir()
    for source in job.added:
        workdir.add(source, arch)
    program = workdir.add_command(job.command[0], arch)
    job = dataclasses.replace(job, command=[program, *job.command[1:]])
    if job.results:
        results.prepare(job.results)
    if not options.quiet and not initramfs.find_pmukit(arch):
        warn(f"the guest has no pmukit: none was built for {arch.name} (make dist)")

    linux = kernel.fetch(arch, job.kernel)
    root = scratch / "initramfs"
    initramfs.write(root, job, options.machine, linux, workdir, end_token)
    words = [COMMAND_LINE, "" if options.verbose else "quiet", options.append]
    return Boot(linux.image, " ".join(filter(None, words)), device_tree, root)


def _exit_status(report: bytes) -> int:
    kind, _, detail = report.decode(errors="replace").partition(" ")
    if kind != "exit":
        raise LabError(detail)
    return int(detail)


def _with_log(message: str, log: io.BytesIO) -> str:
    lines = log.getvalue().decode(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
    return "\n".join([f"{message}. The console said:", *lines]) if lines else message
