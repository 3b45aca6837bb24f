# A project of your own that compiles the driver in. Copy this directory anywhere, and run:
#     make run PMUKIT=/the/checkout
PMUKIT ?= ../..
CC = aarch64-linux-gnu-gcc

DRIVER = $(filter-out %/names.c,$(wildcard $(PMUKIT)/src/driver/*.c))
CPPFLAGS = -I$(PMUKIT)/include -I$(PMUKIT)/src
# The floating-point unit is off, and with the MMU off an unaligned access faults.
CFLAGS = -Os -Wall -Wextra -ffreestanding -fno-pie -fno-stack-protector -mgeneral-regs-only \
	-mstrict-align
# RAM starts at 0x40000000, where QEMU puts the device tree.
LDFLAGS = -nostdlib -static -Wl,-Ttext-segment=0x40200000,-z,noexecstack

firmware.elf: start.S main.c $(DRIVER)
	$(if $(DRIVER),,$(error $(PMUKIT) is not a checkout of pmukit: set PMUKIT))
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $^ -o $@

# Without -icount, QEMU has no instruction event.
.PHONY: run
run: firmware.elf
	qemu-system-aarch64 -M virt -cpu cortex-a53 -nographic -nic none -icount shift=0 -kernel $<
