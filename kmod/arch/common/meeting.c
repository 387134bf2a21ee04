// SPDX-License-Identifier: GPL-2.0
/*
 * ARM lets few instructions be changed while another CPU may run them, and a return is not one.
 * stop_machine() would hold the whole machine for as long as any task loops in the kernel, so the
 * CPUs meet in an IPI. One may be unable to come, because it spins with interrupts off for a lock
 * that another was interrupted with. Then the meeting is called off, and called again.
 */
#include <linux/smp.h>

#include "internal.h"
#include "base/locks.h"

/* In turns of a loop. Reading a clock might run text that is being written. */
#define LEAST_PATIENCE BIT(14)

/* It grows until it covers the time for which a hypervisor may leave a CPU unscheduled. */
static unsigned int patience = LEAST_PATIENCE;

enum meeting_state {
	GATHERING,
	WRITING,
	WRITTEN,
	CALLED_OFF,
};

struct meeting {
	void **addresses;
	const u32 *insns;
	unsigned int count;
	atomic_t absent;
	enum meeting_state state;
};

static bool decide(struct meeting *meeting, enum meeting_state state)
{
	return cmpxchg(&meeting->state, GATHERING, state) == GATHERING;
}

/* P2: the last CPU to arrive writes, and cleans the caches of all. */
static void attend(void *data)
{
	struct meeting *meeting = data;
	unsigned int i;

	lockdep_assert_irqs_disabled();
	if (atomic_dec_and_test(&meeting->absent) && decide(meeting, WRITING)) {
		for (i = 0; i < meeting->count; i++)
			xtrace_arch_write_insn(meeting->addresses[i], meeting->insns[i]);
		/* Pairs with the wait below. */
		smp_store_release(&meeting->state, WRITTEN);
	}
	for (i = 0; i < patience && READ_ONCE(meeting->state) == GATHERING; i++)
		cpu_relax();
	decide(meeting, CALLED_OFF);
	smp_cond_load_acquire(&meeting->state, VAL != WRITING);
	isb();
}

void xtrace_write_text(void **addresses, const u32 *insns, unsigned int count)
{
	struct meeting meeting = { addresses, insns, count };

	assert_kernel_lock(text_mutex);
	assert_cpus_locked();
	patience = max_t(unsigned int, patience / 4, LEAST_PATIENCE);
	do {
		meeting.state = GATHERING;
		atomic_set(&meeting.absent, num_online_cpus());
		on_each_cpu(attend, &meeting, true);
		patience = min_t(unsigned int, 2 * patience, MOST_PATIENCE);
		cond_resched();
	} while (meeting.state != WRITTEN);
}
