/* SPDX-License-Identifier: MIT */
/* An image that runs where it is loaded, at `image_start`, which the command line defines. */
ENTRY(_start)

PHDRS
{
	code PT_LOAD FLAGS(5);
	data PT_LOAD FLAGS(6);
}

SECTIONS
{
	. = image_start;
	.text : { KEEP(*(.entry)) *(.text .text.*) } :code
	.rodata : { *(.rodata .rodata.*) } :code
	.data : ALIGN(4096) { *(.data .data.*) } :data
	.bss (NOLOAD) : ALIGN(16) {
		bss_start = .;
		*(.bss .bss.* COMMON)
		. = ALIGN(16);
		bss_end = .;
		. += 32K;
		stack_end = .;
	} :data
	image_end = .;
	image_size = ABSOLUTE(image_end - image_start);

	/DISCARD/ : { *(.eh_frame .ARM.exidx* .ARM.extab* .note*) }
}
