/* SPDX-License-Identifier: GPL-2.0 */
/* What the BPF programs need of x86-64. */
#ifndef XTRACE_ARCH_X86_BPF_H
#define XTRACE_ARCH_X86_BPF_H

/* libbpf's PT_REGS_* use the kernel's names for the registers when vmlinux.h is included. */
#define __TARGET_ARCH_x86
#define __VMLINUX_H__
#include <bpf/bpf_tracing.h>

#include "kmod/arch/x86/shared.h"

#define ARCH_FIXED_MAPPINGS (-16ULL << 20) /* from here up there can be devices */
#define ARCH_PAGE_SIZE 4096
#define ARCH_STACK_SHIFT 14 /* a task's stack has at least this many bits */

struct pt_regs {
	unsigned long ax, cx, dx, si, di, r8, r9, sp;
} __attribute__((preserve_access_index));

/* libbpf has this from 1.2. */
#ifndef PT_REGS_PARM6
#define PT_REGS_PARM6(registers) ((registers)->r9)
#endif

static __always_inline void arch_read_arguments(__u64 *words, struct pt_regs *registers)
{
	words[0] = PT_REGS_PARM1(registers);
	words[1] = PT_REGS_PARM2(registers);
	words[2] = PT_REGS_PARM3(registers);
	words[3] = PT_REGS_PARM4(registers);
	words[4] = PT_REGS_PARM5(registers);
	words[5] = PT_REGS_PARM6(registers);
}

static __always_inline void arch_read_result(__u64 *words, struct pt_regs *registers)
{
	words[0] = PT_REGS_RC(registers);
	words[1] = registers->dx;
}

/* These two are for a function's entry, where its return address is on top of the stack. */
static __always_inline __u64 arch_stack_arguments(struct pt_regs *registers)
{
	return PT_REGS_SP(registers) + sizeof(__u64);
}

static __always_inline __u64 arch_return_address(struct pt_regs *registers)
{
	__u64 address;

	bpf_probe_read_kernel(&address, sizeof(address), (void *)PT_REGS_SP(registers));
	return address;
}

static __always_inline __u64 arch_entry_frame(struct pt_regs *registers)
{
	return PT_REGS_SP(registers);
}

/* After the return, what the last gave at the entry. */
static __always_inline __u64 arch_return_frame(struct pt_regs *registers)
{
	return PT_REGS_SP(registers) - sizeof(__u64);
}

static __always_inline bool arch_is_kernel_address(__u64 address)
{
	return (__s64)address < 0;
}

/* Stores stay in order on x86, so only the compiler has to be told. */
static __always_inline void arch_store_release(__u32 *to, __u32 value)
{
	barrier();
	*(volatile __u32 *)to = value;
}

#endif
