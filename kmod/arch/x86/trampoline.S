/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The code that every traced call runs. It takes no lock, needs no RCU, and on its
 * fast path calls nothing and writes only to this CPU's lines.
 *
 * It is reached only at a function's very start or end, where the ABI leaves r10,
 * r11 and the flags free, and rax too unless it holds a result or a jump's target.
 * At a return, only rax and rdx are not free. Throughout, r10 is the record's tag.
 * r11 is the lane, until the event's mode has been found.
 */
#include <linux/linkage.h>
#include <asm/asm.h>
#include <asm/frame.h>
#include <asm/ibt.h>
#include <asm/nospec-branch.h>
#include <asm/percpu.h>
#include <asm/ptrace-abi.h>

#include "arch/lanes.h"
#include "arch/x86/compat.h"
#include "arch/x86/trampoline.h"

/* A function that is only reached directly, so it spends no instruction on ENDBR. */
.macro BEGIN name
SYM_START(\name, SYM_L_GLOBAL, SYM_F_ALIGN)
	ANNOTATE_NOENDBR
	_ASM_NOKPROBE(\name)
.endm

.macro FIND_LANE kind
	movzbl	xtrace_routes - TAG(\kind)(%r10), %r11d
.endm

.macro SAVE registers:vararg
	.irp register, \registers
	push	%\register
	.endr
.endm

.macro RESTORE registers:vararg
	.irp register, \registers
	pop	%\register
	.endr
.endm

.macro BEGIN_WRITING
	ADD_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
.endm

.macro END_WRITING_AND_RETURN
	SUB_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
	jz	xtrace_reschedule
	RET
.endm

#define FIRST_CURSOR		%gs:(xtrace_cursors + 8 * LANE_FIRST)
#define LANE_CURSOR		%gs:xtrace_cursors(, %r11, 8)
#define JOINT_CURSOR		%gs:xtrace_cursors(, %rcx, 8)
#define SLOT(field, cursor)	(field) - CURSOR_SLACK(, cursor, CURSOR_UNIT)

/*
 * Takes a slot into @cursor, which holds CURSOR_STEP, or goes to @full. The xadd is one
 * instruction, so it needs no lock against interrupts and NMIs.
 */
.macro TAKE_SLOT cursor, full, home:vararg
	xadd	\cursor, \home
	test	$CURSOR_OPEN, \cursor
	jz	\full
.endm

.macro GIVE_BACK cursor, home:vararg
	lea	CURSOR_STEP(\cursor), %rax
	cmpxchg	\cursor, \home
.endm

/* @depth is the bytes that lie on top of the function's return address. */
.macro WRITE_CALL cursor, offset, depth
	mov	%r10d, SLOT(\offset, \cursor)
	mov	%esp, SLOT(\offset + 4, \cursor)
	.if \depth - FRAME_BIAS
	addl	$\depth - FRAME_BIAS, SLOT(\offset + 4, \cursor)
	.endif
.endm

/*
 * Writes one record in @mode, and returns. @called is 1 if the return address of a stub or
 * an entry lies on top of the function's own.
 */
.macro LOG mode, called, keep_rax, slow
	BEGIN_WRITING
	push	%rdx
	.if \keep_rax
	push	%rax
	.endif

	.if \mode == MODE_ORDERED
	push	%rcx
	rdtscp
	pop	%rcx
	.else
	rdtsc
	.endif

	.if \mode == MODE_FIRST
	TAKE_SLOT %r11, .Lchunk_full\@, FIRST_CURSOR
	WRITE_CALL %r11, 0, (8 * (\called + 1 + \keep_rax))
	mov	%eax, SLOT(8, %r11)
	mov	%edx, SLOT(12, %r11)
	.else
	shl	$32, %rdx
	or	%rdx, %rax
	mov	$CURSOR_STEP, %edx
	TAKE_SLOT %rdx, .Lchunk_full\@, LANE_CURSOR
	WRITE_CALL %rdx, 0, (8 * (\called + 1 + \keep_rax))
	mov	%rax, SLOT(8, %rdx)
	.endif

	.if \keep_rax
	pop	%rax
	.endif
	pop	%rdx
	END_WRITING_AND_RETURN

.Lchunk_full\@:
	.if \mode == MODE_FIRST
	GIVE_BACK %r11, FIRST_CURSOR
	.else
	GIVE_BACK %rdx, LANE_CURSOR
	.endif
	.if \keep_rax
	pop	%rax
	.else
	mov	%r10d, %eax	/* a tail's callee is in the same lane as the function */
	.endif
	pop	%rdx
	SUB_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
	jmp	\slow
.endm

.macro JOINT_RESTORE kind, called
	.if \kind == XTRACE_KIND_TAIL
	pop	%rdi
	.endif
	.if \called
	RESTORE	rsi, rcx, rdx
	.else
	RESTORE	rax, rdx
	.endif
.endm

/*
 * Writes the event in each lane of the mask in r11, and returns. rcx is the lane, and rdx the
 * time. A call's end takes two slots, the first for a COST record.
 */
.macro LOG_JOINT kind, called, slow
	BEGIN_WRITING
	.if \called
	SAVE	rdx, rcx, rsi
	.else
	SAVE	rdx, rax
	.endif
	.if \kind == XTRACE_KIND_TAIL
	push	%rdi
	.endif
	rdtsc
	shl	$32, %rdx
	or	%rax, %rdx
	.if \kind != XTRACE_KIND_ENTRY
	imul	$4 * NR_LANES, %r11d, %esi
	.endif
	bsf	%r11d, %ecx
.Lnext\@:
	.if \kind == XTRACE_KIND_ENTRY
	mov	$CURSOR_STEP, %esi
	TAKE_SLOT %rsi, .Lchunk_full\@, JOINT_CURSOR
	WRITE_CALL %rsi, 0, 32
	mov	%rdx, SLOT(8, %rsi)
	.else
	mov	JOINT_CURSOR, %rax
	lea	-CURSOR_GUARD / CURSOR_UNIT(%rax), %edi
	and	$XTRACE_CHUNK_SIZE / CURSOR_UNIT - 1, %edi
	cmp	$CURSOR_OPEN - 2 * CURSOR_STEP, %edi
	ja	.Lchunk_full\@
	lea	2 * CURSOR_STEP(%rax), %rdi
	cmpxchg	%rdi, JOINT_CURSOR
	jne	.Lchunk_full\@
	.if \kind == XTRACE_KIND_TAIL
	mov	xtrace_tail_prices(%rsi, %rcx, 4), %edi
	.else
	mov	xtrace_exit_prices(%rsi, %rcx, 4), %edi
	.endif
	movl	$TAG(XTRACE_KIND_COST), SLOT(0, %rax)
	mov	%edi, SLOT(4, %rax)
	mov	%rdx, SLOT(8, %rax)
	WRITE_CALL %rax, XTRACE_SLOT_SIZE, (16 + 24 * \called)
	mov	%rdx, SLOT(XTRACE_SLOT_SIZE + 8, %rax)
	.endif
	btr	%ecx, %r11d
	bsf	%r11d, %ecx
	jnz	.Lnext\@

	JOINT_RESTORE \kind, \called
	END_WRITING_AND_RETURN

.Lchunk_full\@:
	.if \kind == XTRACE_KIND_ENTRY
	GIVE_BACK %rsi, JOINT_CURSOR
	.endif
	mov	%r10d, %eax	/* a tail's callee has the same lanes as the function */
	shl	$TAG_LANE_SHIFT, %ecx
	or	%ecx, %r10d
	JOINT_RESTORE \kind, \called
	SUB_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
	jmp	\slow
.endm

/* Calls a function of the quick path, and returns. */
.macro QUICK function, called, keep_rax
	BEGIN_WRITING
	FRAME_BEGIN
	.if \called && \keep_rax
	push	%rax
	.endif
	.if \called
	SAVE	r9, r8, rcx, rdx, rsi, rdi
	lea	FRAME_OFFSET + 8 * (7 + \keep_rax) - FRAME_BIAS(%rsp), %esi
	.else
	SAVE	rdx, rax
	lea	FRAME_OFFSET + 8 * 2 - FRAME_BIAS(%rsp), %esi
	.endif

	mov	%r10d, %edi
	mov	%r11d, %edx
	mov	%rsp, %rcx
	call	\function

	.if \called
	RESTORE	rdi, rsi, rdx, rcx, r8, r9
	.else
	RESTORE	rax, rdx
	.endif
	.if \called && \keep_rax
	pop	%rax
	.endif
	FRAME_END
	END_WRITING_AND_RETURN
.endm

/* Does what the lane's mode says. */
.macro DISPATCH kind, called, keep_rax, slow, values, lone
	cmpb	$MODE_FIRST, %gs:xtrace_modes(%r11)
	jne	.Lother\@
	LOG	MODE_FIRST, \called, \keep_rax, \slow
.Lother\@:
	ja	.Lon\@
	incq	%gs:xtrace_filtered(, %r11, 8)
	RET
.Lon\@:
	jnp	.Lnot_counter\@
	LOG	MODE_COUNTER, \called, \keep_rax, \slow
.Lnot_counter\@:
	js	.Ljoint\@
	jo	.Lvalues\@
	cmpb	$MODE_CLOCKED, %gs:xtrace_modes(%r11)
	je	.Lclocked\@
	cmpb	$MODE_ORDERED, %gs:xtrace_modes(%r11)
	jne	\slow
	LOG	MODE_ORDERED, \called, \keep_rax, \slow
.Lvalues\@:
	QUICK	\values, \called, \keep_rax
.Lclocked\@:
	QUICK	xtrace_clocked_event, \called, \keep_rax

.Ljoint\@:
	/* The id of an indirect jump's callee is no longer known here. */
	.if \called && \keep_rax
	jmp	\slow
	.else
	movzbl	xtrace_joint_lanes - TAG(\kind)(%r10), %r11d
	.if \kind == XTRACE_KIND_TAIL
	cmpb	xtrace_joint_lanes(%rax), %r11b
	jne	\slow
	.endif
	and	PER_CPU_VAR(xtrace_watched), %r11b
	js	\lone
	jz	\slow
	LOG_JOINT \kind, \called, \slow
	.endif
.endm

.macro DISPATCH_ENTRY
	FIND_LANE XTRACE_KIND_ENTRY
	DISPATCH XTRACE_KIND_ENTRY, 1, 0, xtrace_slow_called, xtrace_values_entry, xtrace_lone_called
.endm

/* If the jump leaves the lane, it may need a return hook. */
.macro DISPATCH_TAIL keep_rax, slow, lone
	jne	.Lleaves\@
	DISPATCH XTRACE_KIND_TAIL, 1, \keep_rax, \slow, xtrace_values_tail, \slow
.Lleaves\@:
	cmpb	$MODE_OFF, %gs:xtrace_modes(%r11)
	jne	\lone
	incq	%gs:xtrace_filtered(, %r11, 8)
	RET
.endm

	.text

/* Called from a function's fentry site, while xtrace is the site's only user. */
BEGIN xtrace_fentry
	movzwl	2(%rsp), %r10d
	movzwl	(%rsp), %r11d
	mov	xtrace_directory - 8 * DIRECTORY_SIZE(, %r10, 8), %r10
	mov	(%r10, %r11), %r10d
	DISPATCH_ENTRY
SYM_FUNC_END(xtrace_fentry)

/* The same, where the kernel tracks the depth of calls. */
BEGIN xtrace_fentry_counted
	CALL_DEPTH_ACCOUNT
	jmp	xtrace_fentry
SYM_FUNC_END(xtrace_fentry_counted)

/* Called by the stub of an XRay entry sled. */
BEGIN xtrace_entry
	CALL_DEPTH_ACCOUNT
	DISPATCH_ENTRY
SYM_FUNC_END(xtrace_entry)

/* Jumped to by the stub of a return. Its RET is the function's, with the kernel's thunk. */
BEGIN xtrace_exit
	FIND_LANE XTRACE_KIND_EXIT
	DISPATCH XTRACE_KIND_EXIT, 0, 1, xtrace_slow_jumped, xtrace_values_exit, xtrace_lone_jumped
SYM_FUNC_END(xtrace_exit)

/* Called by the stub of a direct tail jump, with the callee's id in rax. */
BEGIN xtrace_tail
	CALL_DEPTH_ACCOUNT
	FIND_LANE XTRACE_KIND_TAIL
	cmpb	xtrace_routes(%rax), %r11b
	DISPATCH_TAIL 0, xtrace_slow_called, xtrace_lone_called
SYM_FUNC_END(xtrace_tail)

/* Called by the stub of an indirect tail jump, with the target in rax, which is kept. */
BEGIN xtrace_indirect_tail
	CALL_DEPTH_ACCOUNT
	push	%rdx
	lea	ENDBR_INSN_SIZE + ENTRY_KEY(%rax), %edx
	movzwl	%dx, %r11d
	shr	$16, %edx
	and	$DIRECTORY_SIZE - 1, %edx
	mov	xtrace_directory(, %rdx, 8), %rdx
	mov	(%rdx, %r11), %edx
	and	$NR_IDS - 1, %edx
	FIND_LANE XTRACE_KIND_TAIL
	cmpb	xtrace_routes(%rdx), %r11b
	pop	%rdx
	DISPATCH_TAIL 1, xtrace_slow_indirect, xtrace_lone_indirect
SYM_FUNC_END(xtrace_indirect_tail)

BEGIN xtrace_reschedule
	mov	$TAG_RESCHEDULE, %r10d
	jmp	xtrace_slow_called
SYM_FUNC_END(xtrace_reschedule)

.macro SLOW_PATH function, called
	FRAME_BEGIN
	sub	$FRAME_SIZE, %rsp
	mov	%rax, RAX(%rsp)
	mov	%rdx, RDX(%rsp)
	.if \called
	mov	%rdi, RDI(%rsp)
	mov	%rsi, RSI(%rsp)
	mov	%rcx, RCX(%rsp)
	mov	%r8, R8(%rsp)
	mov	%r9, R9(%rsp)
	.endif
	lea	FRAME_SIZE + FRAME_OFFSET + 8 * \called(%rsp), %rax
	mov	%rax, RSP(%rsp)

	mov	%r10d, %edi
	mov	%rsp, %rsi
	call	\function

	mov	RAX(%rsp), %rax
	mov	RDX(%rsp), %rdx
	.if \called
	mov	RDI(%rsp), %rdi
	mov	RSI(%rsp), %rsi
	mov	RCX(%rsp), %rcx
	mov	R8(%rsp), %r8
	mov	R9(%rsp), %r9
	.endif
	add	$FRAME_SIZE, %rsp
	FRAME_END
	RET
.endm

BEGIN xtrace_lone_called
	SLOW_PATH xtrace_lone_event, 1
SYM_FUNC_END(xtrace_lone_called)

BEGIN xtrace_lone_jumped
	SLOW_PATH xtrace_lone_event, 0
SYM_FUNC_END(xtrace_lone_jumped)

BEGIN xtrace_lone_indirect
	or	$TAG_INDIRECT, %r10d
	jmp	xtrace_lone_called
SYM_FUNC_END(xtrace_lone_indirect)

BEGIN xtrace_slow_called
	SLOW_PATH xtrace_slow_path, 1
SYM_FUNC_END(xtrace_slow_called)

BEGIN xtrace_slow_jumped
	SLOW_PATH xtrace_slow_path, 0
SYM_FUNC_END(xtrace_slow_jumped)

BEGIN xtrace_slow_indirect
	or	$TAG_INDIRECT, %r10d
	jmp	xtrace_slow_called
SYM_FUNC_END(xtrace_slow_indirect)

/* An empty function, as it is once patched. */
BEGIN xtrace_dummy_return
	call	xtrace_fentry
	jmp	1f
1:	mov	$TAG(XTRACE_KIND_EXIT) | ID_DUMMY, %r10d
	jmp	xtrace_exit
SYM_FUNC_END(xtrace_dummy_return)

.macro DUMMY_TAIL callee
	call	xtrace_fentry
	jmp	1f
1:	mov	$\callee, %eax
	mov	$TAG(XTRACE_KIND_TAIL) | ID_DUMMY, %r10d
	call	xtrace_tail
	jmp	2f
2:	RET
.endm

/* The same, if it jumps to a function that is recorded too. */
BEGIN xtrace_dummy_tail
	DUMMY_TAIL ID_DUMMY
SYM_FUNC_END(xtrace_dummy_tail)

/* The same, if it jumps to one that is not. */
BEGIN xtrace_dummy_leaves
	DUMMY_TAIL ID_UNKNOWN
SYM_FUNC_END(xtrace_dummy_leaves)

/* The same, if only its entry is patched. */
BEGIN xtrace_dummy_hooked
	call	xtrace_fentry
	RET
SYM_FUNC_END(xtrace_dummy_hooked)

BEGIN xtrace_dummy_untraced
	.nops	5
	RET
SYM_FUNC_END(xtrace_dummy_untraced)
