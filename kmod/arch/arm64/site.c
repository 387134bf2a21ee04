// SPDX-License-Identifier: GPL-2.0
/*
 * Writes branches over sites. A ret is not among the instructions that one CPU may modify while
 * another executes them (Arm ARM, "Concurrent modification and execution of instructions"). So
 * the other CPUs are stopped for each batch, as they are for a kprobe.
 */
#include "arch/arm64/internal.h"
#include "compat/kprobes.h"

/* It bounds how long the machine stands still. */
#define BATCH_SIZE 256

static void *addresses[BATCH_SIZE];
static u32 insns[BATCH_SIZE];
static unsigned int nr_queued;

static u32 jump_of(const struct site *site)
{
	return insn_b(site->address, stub_address(site));
}

static void queue(const struct site *site, u32 insn)
{
	assert_kernel_lock(text_mutex);
	if (nr_queued == BATCH_SIZE)
		xtrace_arch_commit_sites();
	addresses[nr_queued] = (void *)site->address;
	insns[nr_queued++] = insn;
}

void xtrace_arch_queue_patch(struct site *site)
{
	site->arch.original = insn_at(site->address);
	queue(site, jump_of(site));
}

void xtrace_arch_queue_restore(const struct site *site)
{
	queue(site, site->arch.original);
}

void xtrace_arch_commit_sites(void)
{
	assert_kernel_lock(text_mutex);
	assert_cpus_locked();
	/* P2 */
	if (nr_queued)
		WARN_ON_ONCE(kernel_call(aarch64_insn_patch_text)(addresses, insns, nr_queued));
	nr_queued = 0;
}

bool xtrace_arch_site_is_intact(const struct site *site)
{
	return insn_at(site->address) == jump_of(site);
}

bool xtrace_arch_site_has_kprobe(const struct site *site)
{
	return kprobe_at(site->address);
}

/* A kprobe is one breakpoint, and is never optimized. */
bool xtrace_arch_kprobe_reaches(unsigned long address)
{
	return false;
}

/* arch_prepare_kprobe() cannot be traced here. It looks its address up with this one. */
unsigned long xtrace_arch_kprobe_maker(void)
{
	return kernel_address(kallsyms_lookup_size_offset);
}

unsigned long xtrace_arch_kprobe_remover(void)
{
	return kernel_address(unregister_kprobes);
}

bool xtrace_arch_kprobe_meets_site(struct arch_regs *regs)
{
	unsigned long address = arch_argument(regs, 0);
	u32 insn;

	return IS_ALIGNED(address, sizeof(insn)) && xtrace_arch_is_ram(address) &&
	       !get_kernel_nofault(insn, (u32 *)address) && aarch64_insn_is_b(insn) &&
	       xtrace_is_stub(insn_target(insn, address, INSN_IMM26));
}
