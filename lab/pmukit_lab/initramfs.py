"""The guest's whole file system, made anew for each run."""
import os
import shlex
import stat
from collections.abc import Iterable
from pathlib import Path

from . import cpio, userland
from .arch import Arch
from .errors import LabError
from .kernel import Kernel
from .machine import Machine
from .options import Job
from .workdir import WORK, Workdir

PACKAGE = Path(__file__).resolve().parent
PAGE_SIZE = 4096
KERNEL_MIB = 160
MOST_MIB = 1024
SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"]
ACCOUNTS = {
    "/etc/passwd": "root:x:0:0::/root:/bin/sh\nuser:x:1000:1000::/home/user:/bin/sh\n"
                   "nobody:x:65534:65534::/:/bin/sh\n",
    "/etc/group": "root:x:0:\nuser:x:1000:\nnogroup:x:65534:\n",
}


def find_pmukit(arch: Arch) -> Path | None:
    """The static Arm command: installed beside this package, or in dist/ beside dist/host."""
    places = [PACKAGE.parent / arch.name / "pmukit",
              PACKAGE.parent / "../../.." / arch.name / "bin/pmukit"]
    return next((place for place in places if place.is_file()), None)


def write(path: Path, job: Job, machine: Machine, kernel: Kernel, workdir: Workdir,
          end_token: str) -> None:
    arch = machine.arch
    files = userland.files(arch, job.peers, workdir.files.values())
    files |= {f"/lab/{module.name}": module for module in kernel.modules}
    files[f"/boot/{kernel.config.name}"] = kernel.config
    if pmukit := find_pmukit(arch):
        files["/usr/local/bin/pmukit"] = pmukit
    files |= workdir.files
    _check_fit(files.values(), machine)

    with path.open("wb") as output:
        archive = cpio.Archive(output)
        for name in ["/proc", "/sys", "/tmp", "/root", "/home/user", WORK, *workdir.directories]:
            archive.add_directory(name)
        links = {"/bin": "usr/bin", "/sbin": "usr/bin", "/usr/sbin": "bin", "/lib": "usr/lib",
                 f"/usr/lib/{arch.loader}": f"{arch.triplet}/{arch.loader}",
                 "/usr/bin/sh": "busybox"}
        for name, source in files.items():
            archive.add_file(name, source)
        for name, target in (links | workdir.links).items():
            archive.add_link(name, target)
        for name, text in ACCOUNTS.items():
            archive.add_data(name, text.encode(), stat.S_IFREG | 0o644)
        archive.add_data("/init", (PACKAGE / "init.sh").read_bytes())
        archive.add_data("/lab/job", os.fsencode(_job_script(job, workdir, end_token)))
        archive.finish()


def _check_fit(files: Iterable[Path], machine: Machine) -> None:
    """Linux would boot with what fits, and leave the rest cut short."""
    mebibytes = sum(file.stat().st_size + PAGE_SIZE for file in files) >> 20
    if mebibytes > MOST_MIB:
        raise LabError(f"the guest's files come to {mebibytes} MiB; the limit is {MOST_MIB}")
    # The file system may take half of the memory that the kernel and the archive leave.
    needed = KERNEL_MIB + 3 * mebibytes
    if needed > machine.memory_mib:
        raise LabError(f"Linux and {mebibytes} MiB of files need --memory {needed}M or more")


def _job_script(job: Job, workdir: Workdir, end_token: str) -> str:
    """The definitions that init.sh reads."""
    user, home = ("user", "/home/user") if job.unprivileged else ("root", "/root")
    environment = [f"PATH={':'.join(workdir.search_path + SYSTEM_PATH)}", f"HOME={home}",
                   f"USER={user}"]
    # A search path adds to the instructions that each program takes to start, so only if needed.
    if any(".so" in file.suffixes for file in workdir.files.values()):
        environment.append(f"LD_LIBRARY_PATH={':'.join(workdir.search_path)}")
    sysctls = [f"set_sysctl {shlex.quote(setting)}" for setting in job.sysctls]
    return "\n".join([
        f"end_token={end_token}",
        f"user={user}",
        f"want_results={'true' if job.results else 'false'}",
        f"set_sysctls() {{ {'; '.join(sysctls) or ':'}; }}",
        f"set_environment() {{ export {shlex.join(environment + job.environment)}; }}",
        f"set -- {shlex.join(job.command)}\n"])
