// SPDX-License-Identifier: GPL-2.0
/*
 * Writes branches over sites. A return is not among the instructions that one CPU may modify
 * while another executes them (Arm ARM, "Concurrent modification and execution of instructions").
 * So the other CPUs are stopped for each batch, as they are for a kprobe.
 */
#include "compat/kprobes.h"
#include "internal.h"

/* It bounds how long the machine stands still. */
#define BATCH_SIZE 256

static void *addresses[BATCH_SIZE];
static u32 insns[BATCH_SIZE];
static unsigned int nr_queued;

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
	queue(site, arch_branch_to_stub(site));
}

void xtrace_arch_queue_restore(const struct site *site)
{
	queue(site, site->arch.original);
}

void xtrace_arch_commit_sites(void)
{
	if (nr_queued)
		xtrace_write_text(addresses, insns, nr_queued);
	nr_queued = 0;
}

bool xtrace_arch_site_is_intact(const struct site *site)
{
	return insn_at(site->address) == arch_branch_to_stub(site);
}

bool xtrace_arch_site_has_kprobe(const struct site *site)
{
	return kprobe_at(site->address);
}

/* A kprobe replaces one instruction, optimized or not. */
bool xtrace_arch_kprobe_reaches(unsigned long address)
{
	return false;
}
