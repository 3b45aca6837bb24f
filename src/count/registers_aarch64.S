/* SPDX-License-Identifier: MIT */
/* pmk_read() on arm64: see registers.h. */
#include "count/registers.h"

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define LAND_CALL hint 34 /* bti c */
#define LAND_JUMP hint 36 /* bti j */
#else
#define LAND_CALL
#define LAND_JUMP
#endif

handle		.req	x0
values		.req	x1
step		.req	x3
rseq_cs		.req	x4
out		.req	x5
base		.req	x6
sequence	.req	w7
stub		.req	x9
lock		.req	x10
count		.req	x11
scratch		.req	x12
descriptor	.req	x12

.macro function name
	.globl	\name
	.type	\name, %function
\name:
	LAND_CALL
.endm

.macro load_step offset
	ldp	base, x7, [step, #\offset]!
	ldp	stub, lock, [step, #16]
.endm

.macro leave_if_page_changed
	ldr	w12, [lock]
	cmp	w12, sequence
	b.ne	.Lchanged
.endm

/* An instruction cannot take its register's number from data, so each counter has a stub. */
.macro read_stub register, add
	.balign	PMK_STUB_BYTES
	LAND_JUMP
	mrs	count, \register
	add	count, base, \add
	b	.Lstore
.endm

.macro event_stub number, add
	read_stub pmevcntr\number\()_el0, "\add"
.endm

.macro stub_table name, add:vararg
	.balign	PMK_STUB_BYTES
	.globl	\name
	.hidden	\name
\name:
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	event_stub \n, "\add"
	.endr
	read_stub pmccntr_el0, "\add"
.endm

	.text
	.cfi_startproc

	/* For pmk_registers_try(), whose caller vouches for the thread: see there for the registers. */
	.balign	64
	.hidden	pmk_registers_run
function pmk_registers_run
	mov	handle, xzr
	ldp	rseq_cs, descriptor, [step]
	cbnz	rseq_cs, .Lenter
.Lreturn_miss:
	mov	w0, #-1
	ret
	.size	pmk_registers_run, . - pmk_registers_run

function pmk_read
	cbz	handle, .Lread_another_way
	ldr	step, [handle]
	mrs	scratch, tpidr_el0
	ldr	count, [step, #PMK_REGISTERS_OWNER]
	cmp	count, scratch
	b.ne	.Lread_another_way
	ldp	rseq_cs, descriptor, [step]
.Lenter:
	str	descriptor, [rseq_cs]

	/*
	 * From here to .Lleave the kernel sends us to .Laborted if it preempts, migrates or signals
	 * us. So once the first lock word matches, we are on the CPU for which the steps were made,
	 * and which has their counters.
	 */
.Lbegin:
	mov	out, values
	load_step PMK_REGISTERS_STEPS
	leave_if_page_changed
	/* Without this, the register may be read before earlier instructions have been counted. */
	isb
	/*
	 * When perf_user_access goes off, an interrupt clears this register at once, but the pages
	 * change only when we are next scheduled. It is always readable. The interrupt does not abort
	 * the sequence, so the test comes as late as it can.
	 */
	mrs	scratch, pmuserenr_el0
	cbz	scratch, .Lchanged
	br	stub

	/*
	 * No barrier is needed between the register and the lock word: only an interrupt on this CPU
	 * changes the page, and interrupts are precise.
	 */
.Lstore:
	leave_if_page_changed
	str	count, [out], #8
	load_step PMK_STEP_BYTES
	br	stub

	stub_table pmk_stubs_32, w11, sxtw
	stub_table pmk_stubs_64, count

	.globl	pmk_stub_leave
	.hidden	pmk_stub_leave
pmk_stub_leave:
.Lleave:
	LAND_JUMP
	str	xzr, [rseq_cs]
	mov	x0, base
	ret

	.inst	0xd428bc00 /* the signature that libc registered for rseq: the kernel checks it */
.Laborted:
.Lchanged:
	str	xzr, [rseq_cs]
	cbz	handle, .Lreturn_miss
.Lread_another_way:
	b	pmk_read_after_miss
	.cfi_endproc
	.size	pmk_read, . - pmk_read

	.section .data.rel.ro, "aw"
	.balign	32
	.globl	pmk_rseq_descriptor
	.hidden	pmk_rseq_descriptor
pmk_rseq_descriptor:
	.long	0, 0 /* version, flags */
	.quad	.Lbegin, .Lleave - .Lbegin, .Laborted

	.section .note.GNU-stack, "", %progbits

#ifdef __ARM_FEATURE_BTI_DEFAULT
	/* Without this note the linker would turn BTI and PAC off for all that links us. */
	.section .note.gnu.property, "a"
	.balign	8
	.long	4, 16, 5 /* the sizes of the name and the data; NT_GNU_PROPERTY_TYPE_0 */
	.asciz	"GNU"
	.long	0xc0000000, 4, 3, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC */
#endif
