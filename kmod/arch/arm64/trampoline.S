/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The code that every traced call runs. It takes no lock, needs no RCU, and on its fast path
 * calls nothing, uses no stack, and writes only to this CPU's lines and the task's own.
 *
 * It is reached only at a function's very start or end, where the AAPCS64 leaves x9 to x17 and
 * the flags free. The link register is then unsigned, and off the shadow call stack.
 */
#include <linux/linkage.h>
#include <asm/alternative.h>
#include <asm/asm-offsets.h>
#include <asm/assembler.h>
#include <asm/sysreg.h>

#include "arch/directory.h"
#include "arch/lanes.h"

caller	.req	x9	/* where the function returns to, if x30 leads back into it */
tag	.req	x10
wtag	.req	w10
lane	.req	x11
wlane	.req	w11
task	.req	x12
wcount	.req	w13	/* the preempt count, as it was */
cpu	.req	x14	/* the per-CPU offset, and then the address of the lane's cursor */
wcallee	.req	w15	/* of a tail jump */
wmode	.req	w16
cursor	.req	x16
now	.req	x17

/* struct arch_regs, which is passed for a struct ftrace_regs too. */
#define REGS_CALLEE	72
#define REGS_FP		80
#define REGS_SP		96
#define REGS_SIZE	112
.if FREGS_X0 != 0 || FREGS_FP != REGS_FP || FREGS_LR != REGS_FP + 8 || FREGS_SP != REGS_SP
.error "struct ftrace_regs has changed"
.endif

#define RECORD_SIZE	16	/* of a frame record */

.macro BEGIN name, alignment=4
	.balign	\alignment
SYM_START(\name, SYM_L_GLOBAL, SYM_A_NONE)
#ifdef CONFIG_ARM64_BTI_KERNEL
	bti	c
#endif
	NOKPROBE(\name)
.endm

.macro FIND_LANE kind
	ldr	x16, =xtrace_routes - TAG(\kind)
	ldrb	wlane, [x16, tag]
.endm

/* From here on the task stays on its CPU. */
.macro BEGIN_WRITING
	get_current_task task
	ldr	wcount, [task, #TSK_TI_PREEMPT]
	add	w16, wcount, #WRITING_BIAS
	str	w16, [task, #TSK_TI_PREEMPT]
	get_this_cpu_offset cpu
.endm

.macro END_WRITING
	str	wcount, [task, #TSK_TI_PREEMPT]
.endm

/* @called is 1 at an entry or a tail jump, and 0 at a return. */
.macro RETURN called
	.if \called
	mov	x10, x30
	mov	x30, caller
	ret	x10
	.else
	ret
	.endif
.endm

/* With its flag, the whole count is 0 just when a preemption is due and allowed. */
.macro END_WRITING_AND_RETURN called
	END_WRITING
#ifdef CONFIG_PREEMPTION
	ldr	x16, [task, #TSK_TI_PREEMPT]
	cbz	x16, .Lreschedule_\called
#endif
	RETURN	\called
.endm

/* Without the isb, the counter may be read before earlier instructions. See init.c too. */
.macro READ_COUNTER
alternative_if_not ARM64_HAS_ECV
	isb
.Lread\@:
	mrs	x17, cntvct_el0
alternative_else
	nop
	mrs_s	x17, SYS_CNTVCTSS_EL0
alternative_endif
	.pushsection .rodata.counter_reads, "a"
	.quad	.Lread\@
	.popsection
.endm

/* Does what the lane's mode says. */
.macro DISPATCH kind, called
	BEGIN_WRITING
	ldr	x16, =xtrace_modes
	add	x16, x16, cpu
	ldrb	wmode, [x16, lane]
	.if \kind == XTRACE_KIND_TAIL
	/* If the jump leaves the lane, it may need a return hook. */
	ldr	x17, =xtrace_routes
	ldrb	w17, [x17, wcallee, uxtw]
	cmp	w17, wlane
	b.ne	.Lleaves\@
	.endif
	tbz	wmode, #MODE_FIRST_BIT, .Lother\@

	/* The lane's number is the cursor's step. */
.Llog\@:
	ldr	x16, =xtrace_cursors + 8 * LANE_FIRST
	add	cpu, cpu, x16
	READ_COUNTER
alternative_if_not ARM64_HAS_LSE_ATOMICS
	b	.Lexclusive\@
alternative_else
	ldadd	lane, cursor, [cpu]
alternative_endif
.Ltaken\@:
	tst	cursor, #CURSOR_OPEN
	b.eq	.Lchunk_full\@
	lsl	cursor, cursor, #3
	mov	x11, sp
	stp	wtag, w11, [cursor, #-CURSOR_SLACK]
	str	now, [cursor, #8 - CURSOR_SLACK]
	END_WRITING_AND_RETURN \called

.Lother\@:
	cmp	wmode, #MODE_COUNTER
	b.eq	.Lcounter\@
.Lleaves\@:
	cbnz	wmode, .Lin_c\@
	ldr	x16, =xtrace_filtered
	add	cpu, cpu, x16
	ldr	x16, [cpu, lane, lsl #3]
	add	x16, x16, #1
	str	x16, [cpu, lane, lsl #3]
	END_WRITING_AND_RETURN \called

.Lcounter\@:
	add	cpu, cpu, lane, lsl #3
	sub	cpu, cpu, #8 * LANE_FIRST
	mov	lane, #CURSOR_STEP
	b	.Llog\@

	/* A return from an exception makes the store fail. */
.Lexclusive\@:
	ldxr	cursor, [cpu]
	add	x11, cursor, #CURSOR_STEP
	stxr	w15, x11, [cpu]
	cbnz	w15, .Lexclusive\@
	b	.Ltaken\@

.Lchunk_full\@:
	ldxr	x11, [cpu]
	sub	x11, x11, #CURSOR_STEP
	cmp	x11, cursor
	b.ne	.Lgiven_back\@
	stxr	w15, cursor, [cpu]
	cbnz	w15, .Lchunk_full\@
.Lgiven_back\@:
	/* A tail's callee is in the same lane as the function. */
	mov	wcallee, wtag
.Lin_c\@:
	END_WRITING
	adr_l	x17, xtrace_dispatch
	b	xtrace_save_\called
.endm

/*
 * Calls the function in x17 with the tag and a struct arch_regs. Above that lie frame records,
 * as if the traced function had made a call: the unwinder finds it, and its caller.
 */
.macro CALL_C called
SYM_CODE_START_LOCAL(xtrace_save_\called)
	NOKPROBE(xtrace_save_\called)
	mov	x11, sp
	.if \called
	stp	x29, caller, [sp, #-RECORD_SIZE]!
	mov	x12, sp
	stp	x12, x30, [sp, #-RECORD_SIZE]!
	.else
	stp	x29, x30, [sp, #-RECORD_SIZE]!
	.endif
	sub	sp, sp, #REGS_SIZE
	stp	x0, x1, [sp]
	.if \called
	stp	x2, x3, [sp, #16]
	stp	x4, x5, [sp, #32]
	stp	x6, x7, [sp, #48]
	stp	x8, x15, [sp, #REGS_CALLEE - 8]
	stp	x29, caller, [sp, #REGS_FP]
	.else
	stp	x29, x30, [sp, #REGS_FP]
	.endif
	stp	x11, x30, [sp, #REGS_SP]
	add	x29, sp, #REGS_SIZE

	mov	w0, wtag
	mov	x1, sp
	blr	x17

	ldp	x0, x1, [sp]
	/* A hook has replaced the link register. */
	ldp	x29, x30, [sp, #REGS_FP]
	.if \called
	ldp	x2, x3, [sp, #16]
	ldp	x4, x5, [sp, #32]
	ldp	x6, x7, [sp, #48]
	ldr	x8, [sp, #64]
	ldr	x10, [sp, #REGS_SP + 8]
	add	sp, sp, #REGS_SIZE + 2 * RECORD_SIZE
	ret	x10
	.else
	add	sp, sp, #REGS_SIZE + RECORD_SIZE
	ret
	.endif

.Lreschedule_\called:
	mov	wtag, #TAG_RESCHEDULE
	adr_l	x17, xtrace_slow_path
	b	xtrace_save_\called
SYM_CODE_END(xtrace_save_\called)
.endm

	.arch_extension lse

	.section .rodata.counter_reads, "a"
	.balign	8
SYM_DATA_START(xtrace_counter_reads)

	.text

/* Called from a function's fentry site, while xtrace is the site's only user. */
BEGIN xtrace_fentry, 4096
	ldr	x16, =xtrace_directory
	ubfx	x10, x30, #16, #DIRECTORY_BITS
	ldr	x16, [x16, x10, lsl #3]
	and	x10, x30, #0xffff
	ldr	wtag, [x16, x10]
.Lentry:
	FIND_LANE XTRACE_KIND_ENTRY
	DISPATCH XTRACE_KIND_ENTRY, 1
SYM_CODE_END(xtrace_fentry)

/* Called by the stub of an XRay entry sled. */
BEGIN xtrace_entry
	b	.Lentry
SYM_CODE_END(xtrace_entry)

/* Called by the stub of a tail jump. */
BEGIN xtrace_tail
	FIND_LANE XTRACE_KIND_TAIL
	DISPATCH XTRACE_KIND_TAIL, 1
SYM_CODE_END(xtrace_tail)

	CALL_C	1
	CALL_C	0

.macro DUMMY_ENTRY
	mov	caller, x30
	bl	xtrace_dummy_veneer
.endm

.macro DUMMY_TAG kind
	movz	wtag, #ID_DUMMY
	movk	wtag, #TAG(\kind) >> 16, lsl #16
.endm

SYM_CODE_START_LOCAL(xtrace_dummy_veneer)
	adrp	x16, xtrace_fentry
	br	x16
SYM_CODE_END(xtrace_dummy_veneer)

/* An empty function of the core, as it is once patched. */
SYM_FUNC_START(xtrace_dummy_return)
	DUMMY_ENTRY
	b	1f
1:	DUMMY_TAG XTRACE_KIND_EXIT
	adrp	x16, xtrace_exit
	br	x16
SYM_FUNC_END(xtrace_dummy_return)

.macro DUMMY_TAIL callee
	DUMMY_ENTRY
	b	1f
1:	mov	caller, x30
	movz	wcallee, #\callee
	movk	wcallee, #0, lsl #16
	DUMMY_TAG XTRACE_KIND_TAIL
	adr_l	x16, xtrace_tail
	blr	x16
	b	2f
2:	ret
.endm

/* The same, if it jumps to a function that is recorded too. */
SYM_FUNC_START(xtrace_dummy_tail)
	DUMMY_TAIL ID_DUMMY
SYM_FUNC_END(xtrace_dummy_tail)

/* The same, if it jumps to one that is not. */
SYM_FUNC_START(xtrace_dummy_leaves)
	DUMMY_TAIL ID_UNKNOWN
SYM_FUNC_END(xtrace_dummy_leaves)

/* The same, if only its entry is patched. */
SYM_FUNC_START(xtrace_dummy_hooked)
	DUMMY_ENTRY
	ret
SYM_FUNC_END(xtrace_dummy_hooked)

SYM_FUNC_START(xtrace_dummy_untraced)
	mov	caller, x30
	nop
	ret
SYM_FUNC_END(xtrace_dummy_untraced)

SYM_FUNC_START(xtrace_hook_anchor)
	ret
SYM_FUNC_END(xtrace_hook_anchor)
	.ltorg

/* Branched to by the stub of a return. Its ret is the function's. */
BEGIN xtrace_exit, 4096
	FIND_LANE XTRACE_KIND_EXIT
	DISPATCH XTRACE_KIND_EXIT, 0
SYM_CODE_END(xtrace_exit)
	.ltorg

	.section .rodata.counter_reads, "a"
	.quad	0
SYM_DATA_END(xtrace_counter_reads)
