/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The code that every traced call runs. It takes no lock, needs no RCU, and on its fast path
 * calls nothing and writes only to this CPU's lines. There are no NMIs, so it masks interrupts
 * while it holds a slot, and needs neither WRITING_BIAS nor an exclusive access.
 *
 * At an entry or a tail jump, the site or the stub has pushed lr, and this adds:
 *
 *	sp ->	r0 r1 r2 r3 r4 ip pc | lr | the prologue's words, at an fentry site
 *
 * At a return, only r0, r1 and the callee-saved registers are not free.
 */
#include <linux/linkage.h>
#include <asm/assembler.h>
#include <asm/unwind.h>

#include "arch/arm/trampoline.h"
#include "arch/directory.h"
#include "arch/lanes.h"

tag	.req	r0
frame	.req	r1
lane	.req	r2
callee	.req	r3	/* of a tail jump */
psr	.req	r4
cpu	.req	ip	/* the per-CPU offset */

#define SAVED_PC	24
#define SAVED_LR	28
#define RETURN_SIZE	16	/* what is pushed at a return */

/* @called is 1 at an entry or a tail jump, and 0 at a return. */
.macro DESCRIBE_STACK called
	.if \called
 UNWIND(.save	{lr})
 UNWIND(.save	{r0 - r4, ip, pc})
	.else
 UNWIND(.save	{r0, r1, r4, lr})
	.endif
.endm

.macro BEGIN name, called
ENTRY(\name)
 UNWIND(.fnstart)
	_ASM_NOKPROBE(\name)
	DESCRIBE_STACK \called
	.if \called
	push	{r0 - r4, ip, lr}
	.else
	push	{r0, r1, r4, lr}
	.endif
.endm

.macro FINISH name
 UNWIND(.fnend)
ENDPROC(\name)
.endm

.macro RETURN called
	.if \called
	pop	{r0 - r4, ip}
	ldr	lr, [sp, #4]
	ldr	pc, [sp], #8
	.else
	pop	{r0, r1, r4, pc}
	.endif
.endm

/* The directory's word for @key. It changes r2. */
.macro LOOK_UP word, key
	ldr	r2, =xtrace_directory
	ubfx	\word, \key, #16, #DIRECTORY_BITS
	ldr	r2, [r2, \word, lsl #2]
	uxth	\word, \key
	ldr	\word, [r2, \word]
.endm

/* Does what the lane's mode says. */
.macro DISPATCH kind, called
	ldr	lane, =xtrace_routes - TAG(\kind)
	ldrb	lane, [lane, tag]
	.if \kind == XTRACE_KIND_TAIL
	ldr	lr, =xtrace_routes
	ldrb	lr, [lr, callee]
	cmp	lr, lane
	.endif
	mrs	psr, cpsr
	cpsid	if
	mrc	p15, 0, cpu, c13, c0, 4
	ldr	lr, =xtrace_modes
	add	lr, lr, cpu
	ldrb	lr, [lr, lane]
	.if \kind == XTRACE_KIND_TAIL
	/* If the jump leaves the lane, it may need a return hook. */
	bne	.Lleaves\@
	.endif
	cmp	lr, #MODE_FIRST
	bne	.Lother\@

	ldr	lr, =xtrace_cursors + 4 * LANE_FIRST
.Llog\@:
	ldr	r2, [lr, cpu]!
	tst	r2, #CURSOR_OPEN
	beq	.Lin_c\@
	add	ip, r2, #CURSOR_STEP
	str	ip, [lr]
	lsl	ip, r2, #3
	/* Without the isb, the counter may be read before earlier instructions. See init.c too. */
	isb
.Lread\@:
	mrrc	p15, 1, r2, r3, c14
	strd	tag, frame, [ip, #-CURSOR_SLACK]
	strd	r2, r3, [ip, #8 - CURSOR_SLACK]
	msr	cpsr_c, psr
	RETURN	\called

.Lother\@:
	cmp	lr, #MODE_COUNTER
	ldreq	lr, =xtrace_cursors
	addeq	lr, lr, lane, lsl #2
	beq	.Llog\@
.Lleaves\@:
	cmp	lr, #MODE_OFF
	bne	.Lin_c\@
	ldr	lr, =xtrace_filtered
	add	lr, lr, lane, lsl #3
	ldrd	r0, r1, [lr, cpu]!
	adds	r0, r0, #1
	adc	r1, r1, #0
	strd	r0, r1, [lr]
	msr	cpsr_c, psr
	RETURN	\called

.Lin_c\@:
	msr	cpsr_c, psr
	b	xtrace_save_\called

	.pushsection .rodata.counter_reads, "a"
	.long	.Lread\@
	.popsection
.endm

/* Pushes a struct arch_regs, and calls xtrace_dispatch(). */
.macro CALL_C called
 UNWIND(.fnstart)
	/* At the start of a table's entry, the unwinder takes the frame for empty. */
	nop
SYM_CODE_START_LOCAL(xtrace_save_\called)
	_ASM_NOKPROBE(xtrace_save_\called)
	DESCRIBE_STACK \called
 UNWIND(.pad	#24)
	add	r1, frame, #FRAME_BIAS
	mov	r2, sp
	.if \called
	ldr	r4, [sp, #SAVED_PC]
	add	ip, sp, #SAVED_LR
	.endif
	push	{r1 - r4, fp, ip}
	mov	r1, sp
	bl	xtrace_dispatch
	add	sp, sp, #24
	RETURN	\called
 UNWIND(.fnend)
SYM_CODE_END(xtrace_save_\called)
.endm

	.section .rodata.counter_reads, "a"
	.balign	4
SYM_DATA_START(xtrace_counter_reads)

	.text
	.arm

/* Called from a function's fentry site, while xtrace is the site's only user. */
BEGIN xtrace_fentry, 1
	LOOK_UP	tag, lr
	lsr	frame, tag, #ENTRY_DEPTH_SHIFT
	add	frame, sp, frame, lsl #2
	ubfx	tag, tag, #0, #ENTRY_ID_BITS
.Lentry:
	DISPATCH XTRACE_KIND_ENTRY, 1
FINISH xtrace_fentry

/* Called by the stub of an XRay entry sled. */
BEGIN xtrace_entry, 1
	ldr	tag, [lr, #4]
	mov	frame, sp
	b	.Lentry
FINISH xtrace_entry

/* Branched to by the stub of a return, with the tag in ip. Its return is the function's. */
BEGIN xtrace_exit, 0
	mov	tag, ip
	sub	frame, sp, #FRAME_BIAS - RETURN_SIZE
	DISPATCH XTRACE_KIND_EXIT, 0
FINISH xtrace_exit

/* Called by the stub of a direct tail jump. */
BEGIN xtrace_tail, 1
	ldmib	lr, {tag, callee}
.Ltail:
	mov	frame, sp
	DISPATCH XTRACE_KIND_TAIL, 1
FINISH xtrace_tail

/* Called by the stub of an indirect tail jump, with the target in ip. */
BEGIN xtrace_indirect_tail, 1
	LOOK_UP	callee, ip
	ubfx	callee, callee, #0, #ENTRY_ID_BITS
	ldr	tag, [lr, #4]
	b	.Ltail
FINISH xtrace_indirect_tail

	CALL_C	1
	CALL_C	0

.macro DUMMY name
ENTRY(\name)
 UNWIND(.fnstart)
	push	{lr}
.endm

/* An empty function, as it is once patched. */
DUMMY xtrace_dummy_return
	bl	xtrace_fentry
	b	1f
1:	movw	ip, #ID_DUMMY
	movt	ip, #TAG(XTRACE_KIND_EXIT) >> 16
	b	xtrace_exit
FINISH xtrace_dummy_return

.macro DUMMY_TAIL callee_id
	bl	xtrace_fentry
	b	1f
1:	push	{lr}
	bl	xtrace_tail
	b	2f
	.long	TAG(XTRACE_KIND_TAIL) | ID_DUMMY, \callee_id
2:	bx	lr
.endm

/* The same, if it jumps to a function that is recorded too. */
DUMMY xtrace_dummy_tail
	DUMMY_TAIL ID_DUMMY
FINISH xtrace_dummy_tail

/* The same, if it jumps to one that is not. */
DUMMY xtrace_dummy_leaves
	DUMMY_TAIL ID_UNKNOWN
FINISH xtrace_dummy_leaves

/* The same, if only its entry is patched. */
DUMMY xtrace_dummy_hooked
	bl	xtrace_fentry
	bx	lr
FINISH xtrace_dummy_hooked

DUMMY xtrace_dummy_untraced
	add	sp, sp, #4
	bx	lr
FINISH xtrace_dummy_untraced

ENTRY(xtrace_hook_anchor)
	bx	lr
ENDPROC(xtrace_hook_anchor)
	.ltorg

	.section .rodata.counter_reads, "a"
	.long	0
SYM_DATA_END(xtrace_counter_reads)
