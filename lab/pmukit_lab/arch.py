"""The two architectures, and what each tool calls them."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Arch:
    name: str
    debian: str
    triplet: str
    kernel_package: str
    qemu: str
    qemu_machine: str
    elf_machine: int
    loader: str
    default_cpu: str


AARCH64 = Arch(name="aarch64", debian="arm64", triplet="aarch64-linux-gnu",
               kernel_package="linux-image-arm64", qemu="qemu-system-aarch64",
               qemu_machine="virt,gic-version=3", elf_machine=183,
               loader="ld-linux-aarch64.so.1", default_cpu="cortex-a76")
ARMV7 = Arch(name="armv7", debian="armhf", triplet="arm-linux-gnueabihf",
             kernel_package="linux-image-armmp", qemu="qemu-system-arm",
             qemu_machine="virt,highmem=off", elf_machine=40,
             loader="ld-linux-armhf.so.3", default_cpu="cortex-a15")

ARCHES = {arch.name: arch for arch in (AARCH64, ARMV7)}
