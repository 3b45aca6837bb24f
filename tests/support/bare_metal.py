"""Boot a bare-metal image with a plain QEMU command line, in ways that the lab does not offer."""
import subprocess
from pathlib import Path

from support.paths import BUILD

TIMEOUT = 300


def image(name: str, arch: str) -> Path:
    """An image of the firmware presets, installed or not."""
    return BUILD / f"firmware-{arch}" / f"{name}-{arch}.elf"


def boot(elf: Path, arch: str, cpu: str, machine: str = "", shift: int | None = 0,
         cpus: int = 1) -> str:
    """The console's text. An instruction takes 2^shift cycles; None leaves them uncounted."""
    qemu = "qemu-system-aarch64" if arch == "aarch64" else "qemu-system-arm"
    icount = [] if shift is None else ["-icount", f"shift={shift},sleep=off"]
    command = [qemu, "-M", f"virt,{machine}".rstrip(","), "-cpu", cpu, "-smp", str(cpus),
               "-nographic", "-nic", "none", *icount, "-kernel", str(elf)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          timeout=TIMEOUT)
    if done.returncode or "Bail out!" in done.stdout:
        raise RuntimeError(f"{elf.name} failed on {cpu}:\n{done.stdout}{done.stderr}")
    return done.stdout


def facts(console: str) -> dict[str, str]:
    """The lines of the form "name: value"."""
    pairs = (line.partition(": ") for line in console.splitlines())
    return {name: value for name, colon, value in pairs if colon}
