/* SPDX-License-Identifier: GPL-2.0 */
/*
 * C code writes to rings between writer_begin() and writer_end(), with interrupts off.
 *
 * A writer may call traced functions, and their events must not be logged. So all lanes are in
 * MODE_SLOW meanwhile, and writer_begin() refuses to recurse. The events of an NMI are logged,
 * because each level of NMI has a recursion bit of its own.
 */
#ifndef XTRACE_LOG_WRITER_H
#define XTRACE_LOG_WRITER_H

#include <linux/irqflags.h>
#include <linux/ktime.h>
#include <linux/preempt.h>

#include "ring/ring.h"

/* Outside NMIs, in one, and in an exception within that. */
#define WRITER_LEVELS 3

/* The level is the depth of NMIs, so the preempt count must have more than a flag for them. */
static_assert(NMI_MASK >> NMI_SHIFT >= WRITER_LEVELS - 1);

#define ALL_LANES_SLOW (0x0101010101010100ULL * MODE_SLOW)

struct cpu_state {
	u8 busy;		/* the recursion bits */
	u8 eligible;		/* a bit for each lane whose filter @task passes */
	u8 watched;		/* those of them that record it now */
	u8 census;		/* lanes that are taking one: see log/census.h */
	u8 with_others;		/* lanes that log every task's switches here: see log/others.c */
	bool online;
	u32 irq, softirq;	/* the XTRACE_INTERRUPT() of each that is being handled, or 0 */
	u64 modes;		/* for xtrace_modes, while no writer is busy */
	struct task_struct *task;	/* changes shortly before "current" does */
};

DECLARE_PER_CPU(struct cpu_state, xtrace_cpu_state);

struct writer {
	struct cpu_state *state;
	unsigned long flags;
	unsigned int cpu;
	unsigned int level;
};

static __always_inline bool writer_begin(struct writer *writer)
{
	raw_local_irq_save(writer->flags);
	writer->state = raw_cpu_ptr(&xtrace_cpu_state);
	writer->cpu = raw_smp_processor_id();
	writer->level = min_t(unsigned int, nmi_count() >> NMI_SHIFT, WRITER_LEVELS - 1);
	if (writer->state->busy & BIT(writer->level)) {
		raw_local_irq_restore(writer->flags);
		return false;
	}

	/* An NMI may land anywhere in here, and leaves @busy as it found it. */
	WRITE_ONCE(writer->state->busy, writer->state->busy | BIT(writer->level));
	__preempt_count_add(WRITING_BIAS);
	barrier();
	raw_cpu_write(xtrace_modes, ALL_LANES_SLOW);
	barrier();

	/* Lockdep is told only now, because it can be traced. */
	if (!raw_irqs_disabled_flags(writer->flags))
		trace_hardirqs_off();
	return true;
}

static __always_inline void writer_end(struct writer *writer)
{
	u8 busy = writer->state->busy & ~BIT(writer->level);

	if (!raw_irqs_disabled_flags(writer->flags))
		trace_hardirqs_on();

	barrier();
	__preempt_count_sub(WRITING_BIAS);
	WRITE_ONCE(writer->state->busy, busy);
	barrier();
	if (!busy)
		raw_cpu_write(xtrace_modes, writer->state->modes);
	raw_local_irq_restore(writer->flags);
}

/* As a writer would read it, for a caller that is in no NMI, and has no writer beneath it. */
static __always_inline u64 read_mono_unseen(void)
{
	unsigned long flags;
	u64 now;

	lockdep_assert_once(!in_nmi() && !raw_cpu_read(xtrace_cpu_state.busy));
	raw_local_irq_save(flags);
	raw_cpu_write(xtrace_cpu_state.busy, BIT(0));
	barrier();
	raw_cpu_write(xtrace_modes, ALL_LANES_SLOW);
	now = ktime_get_mono_fast_ns();
	raw_cpu_write(xtrace_cpu_state.busy, 0);
	barrier();
	raw_cpu_write(xtrace_modes, raw_cpu_read(xtrace_cpu_state.modes));
	raw_local_irq_restore(flags);
	return now;
}

/* Logs a record with as many slots of @payload as @tag says. Returns false if it is lost. */
static __always_inline bool log_sized(struct ring *ring, u32 tag, u32 value, u64 now,
				      const void *payload)
{
	unsigned int slots = tag & XTRACE_SLOTS_MASK;
	struct xtrace_record *record = ring_reserve(ring, 1 + slots, now);

	if (!record)
		return false;
	*record = (struct xtrace_record){ tag, value, now };
	if (payload)
		memcpy(record + 1, payload, slots * XTRACE_SLOT_SIZE);
	return true;
}

#endif
