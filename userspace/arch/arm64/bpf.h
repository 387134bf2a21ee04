/* SPDX-License-Identifier: GPL-2.0 */
/* What the BPF programs need of arm64. */
#ifndef XTRACE_ARCH_ARM64_BPF_H
#define XTRACE_ARCH_ARM64_BPF_H

#define __TARGET_ARCH_arm64
#include <bpf/bpf_tracing.h>

#include "kmod/arch/arm64/shared.h"

#define ARCH_FIXED_MAPPINGS (-1ULL << 30) /* from here up there can be devices */
#define ARCH_PAGE_SIZE 4096		  /* the least */
#define ARCH_STACK_SHIFT 14		  /* a task's stack has at least this many bits */

#define FRAME_POINTER 29
#define LINK_REGISTER 30

/* It begins as the uapi's struct user_pt_regs. */
struct pt_regs {
	__u64 regs[31], sp;
};

static __always_inline void arch_read_arguments(__u64 *words, struct pt_regs *registers)
{
#pragma unroll
	for (int i = 0; i < ARCH_ARGUMENT_REGISTERS; i++)
		words[i] = registers->regs[i];
}

static __always_inline void arch_read_result(__u64 *words, struct pt_regs *registers)
{
	words[0] = registers->regs[0];
	words[1] = registers->regs[1];
}

static __always_inline __u64 arch_stack_arguments(struct pt_regs *registers)
{
	return registers->sp;
}

static __always_inline __u64 arch_return_address(struct pt_regs *registers)
{
	return registers->regs[LINK_REGISTER];
}

/* The caller's frame pointer: the kernel's return hook does not save the stack pointer. */
static __always_inline __u64 arch_entry_frame(struct pt_regs *registers)
{
	return registers->regs[FRAME_POINTER];
}

static __always_inline __u64 arch_return_frame(struct pt_regs *registers)
{
	return registers->regs[FRAME_POINTER];
}

/* The top byte may be a tag. */
static __always_inline bool arch_is_kernel_address(__u64 address)
{
	return address >> 55 & 1;
}

/* BPF has a store-release only from Linux 6.15. An exchange is fully ordered. */
static __always_inline void arch_store_release(__u32 *to, __u32 value)
{
	__atomic_exchange_n(to, value, __ATOMIC_SEQ_CST);
}

#endif
