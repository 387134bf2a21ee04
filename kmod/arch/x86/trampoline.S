/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The code that every traced call runs. It takes no lock, needs no RCU, and on its
 * fast path calls nothing and writes only to this CPU's lines.
 *
 * It is reached only at a function's very start or end, where the ABI leaves r10,
 * r11 and the flags free, and rax too unless it holds a result or a jump's target.
 * Throughout, r10 is the record's tag and r11 the lane.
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

.macro RESTORE keep_rax
	.if \keep_rax
	pop	%rax
	.endif
	pop	%rdx
.endm

/*
 * Writes one record and returns. @called is 1 if the return address of a stub or
 * an entry lies on top of the function's own.
 */
.macro LOG ordered, called, keep_rax, slow
	ADD_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
	push	%rdx
	.if \keep_rax
	push	%rax
	.endif

	.if \ordered
	push	%rcx
	rdtscp
	pop	%rcx
	.else
	rdtsc
	.endif
	shl	$32, %rdx
	or	%rdx, %rax

	/* One instruction, so it needs no lock against interrupts and NMIs. */
	movabs	$CURSOR_STEP, %rdx
	xadd	%rdx, %gs:xtrace_cursors(, %r11, 8)
	jns	.Lchunk_full\@
	mov	%edx, %edx
	add	%gs:xtrace_bases(, %r11, 8), %rdx
	mov	%r10d, (%rdx)
	mov	%esp, 4(%rdx)
	.if 8 * (\called + 1 + \keep_rax) - FRAME_BIAS
	addl	$8 * (\called + 1 + \keep_rax) - FRAME_BIAS, 4(%rdx)
	.endif
	mov	%rax, 8(%rdx)

	RESTORE	\keep_rax
	SUB_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
	jz	.Lreschedule\@
	RET

.Lchunk_full\@:
	RESTORE	\keep_rax
	SUB_PREEMPT_COUNT $WRITING_BIAS, PREEMPT_COUNT
	.if !\keep_rax
	mov	%r10d, %eax	/* a tail's callee is in the same lane as the function */
	.endif
	jmp	\slow

.Lreschedule\@:
	mov	$TAG_RESCHEDULE, %r10d
	jmp	xtrace_slow_called
.endm

.macro DISPATCH called, keep_rax, slow
	cmpb	$MODE_COUNTER, %gs:xtrace_modes(%r11)
	jne	.Lother\@
	LOG	0, \called, \keep_rax, \slow
.Lother\@:
	ja	.Lon\@
	incq	%gs:xtrace_filtered(, %r11, 8)
	RET
.Lon\@:
	cmpb	$MODE_ORDERED, %gs:xtrace_modes(%r11)
	jne	\slow
	LOG	1, \called, \keep_rax, \slow
.endm

/* A tail jump out of the lane: only the slow path can tell how the call will end. */
.macro LEAVE_LANE slow
	cmpb	$MODE_OFF, %gs:xtrace_modes(%r11)
	jne	\slow
	incq	%gs:xtrace_filtered(, %r11, 8)
	RET
.endm

	.text

/* Called from a function's fentry site, while xtrace is the site's only user. */
BEGIN xtrace_fentry
	CALL_DEPTH_ACCOUNT
	movzwl	2(%rsp), %r10d
	movzwl	(%rsp), %r11d
	mov	xtrace_directory - 8 * DIRECTORY_SIZE(, %r10, 8), %r10
	mov	(%r10, %r11), %r10d
	FIND_LANE XTRACE_KIND_ENTRY
	DISPATCH 1, 0, xtrace_slow_called
SYM_FUNC_END(xtrace_fentry)

/* Called by the stub of an XRay entry sled. */
BEGIN xtrace_entry
	CALL_DEPTH_ACCOUNT
	FIND_LANE XTRACE_KIND_ENTRY
	DISPATCH 1, 0, xtrace_slow_called
SYM_FUNC_END(xtrace_entry)

/* Jumped to by the stub of a return. Its RET is the function's, with the kernel's thunk. */
BEGIN xtrace_exit
	FIND_LANE XTRACE_KIND_EXIT
	DISPATCH 0, 1, xtrace_slow_jumped
SYM_FUNC_END(xtrace_exit)

/* Called by the stub of a direct tail jump, with the callee's id in rax. */
BEGIN xtrace_tail
	CALL_DEPTH_ACCOUNT
	FIND_LANE XTRACE_KIND_TAIL
	cmpb	xtrace_routes(%rax), %r11b
	jne	1f
	DISPATCH 1, 0, xtrace_slow_called
1:	LEAVE_LANE xtrace_slow_called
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
	jne	1f
	DISPATCH 1, 1, xtrace_slow_indirect
1:	LEAVE_LANE xtrace_slow_indirect
SYM_FUNC_END(xtrace_indirect_tail)

.macro SLOW_PATH called
	FRAME_BEGIN
	sub	$FRAME_SIZE, %rsp
	mov	%rax, RAX(%rsp)
	mov	%rdi, RDI(%rsp)
	mov	%rsi, RSI(%rsp)
	mov	%rdx, RDX(%rsp)
	mov	%rcx, RCX(%rsp)
	mov	%r8, R8(%rsp)
	mov	%r9, R9(%rsp)
	lea	FRAME_SIZE + FRAME_OFFSET + 8 * \called(%rsp), %rax
	mov	%rax, RSP(%rsp)

	mov	%r10d, %edi
	mov	%rsp, %rsi
	call	xtrace_slow_path

	mov	RAX(%rsp), %rax
	mov	RDI(%rsp), %rdi
	mov	RSI(%rsp), %rsi
	mov	RDX(%rsp), %rdx
	mov	RCX(%rsp), %rcx
	mov	R8(%rsp), %r8
	mov	R9(%rsp), %r9
	add	$FRAME_SIZE, %rsp
	FRAME_END
	RET
.endm

BEGIN xtrace_slow_called
	SLOW_PATH 1
SYM_FUNC_END(xtrace_slow_called)

BEGIN xtrace_slow_jumped
	SLOW_PATH 0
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

/* The same, if it leaves by a tail jump. */
BEGIN xtrace_dummy_tail
	call	xtrace_fentry
	jmp	1f
1:	mov	$ID_DUMMY, %eax
	mov	$TAG(XTRACE_KIND_TAIL) | ID_DUMMY, %r10d
	call	xtrace_tail
	jmp	2f
2:	RET
SYM_FUNC_END(xtrace_dummy_tail)

/* The same, if only its entry is patched. */
BEGIN xtrace_dummy_hooked
	call	xtrace_fentry
	RET
SYM_FUNC_END(xtrace_dummy_hooked)

BEGIN xtrace_dummy_untraced
	.nops	5
	RET
SYM_FUNC_END(xtrace_dummy_untraced)
