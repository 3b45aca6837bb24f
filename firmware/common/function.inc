/* SPDX-License-Identifier: MIT */
/* Starts an assembly function, in a section that the linker drops if nothing calls it. */
.macro function name
	.section .text.\name, "ax"
	.balign	4
	.global	\name
	.type	\name, %function
\name:
.endm
