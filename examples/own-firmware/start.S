/* SPDX-License-Identifier: MIT */
/* Set a stack, call main() and power off. QEMU's loader has already zeroed .bss. */
	.global _start
_start:
	ldr	x0, =stack_end
	mov	sp, x0
	bl	main
	ldr	w0, =0x84000008		/* PSCI's SYSTEM_OFF */
	hvc	#0

	.bss
	.balign	16
	.space	16384
stack_end:
