// SPDX-License-Identifier: GPL-2.0
/* The call that meets a trigger stops the overwriting itself. A worker does the rest. */
#include "log/lane.h"

static void leave_catch(struct triggers *triggers, const struct tracee *tracee,
			const struct xtrace_trigger *trigger, const struct xtrace_caught *call)
{
	struct catch *catch = &triggers->catch;

	if (test_and_set_bit_lock(CATCH_TAKEN, &triggers->catch_state))
		return;
	strscpy(catch->function, tracee->names, sizeof(catch->function));
	strscpy(catch->task, current->comm, sizeof(catch->task));
	catch->trigger = *trigger;
	catch->start = call->start;
	catch->end = call->end;
	catch->tid = current->pid;
	/* Pairs with take_catch(). */
	smp_mb__before_atomic();
	set_bit(CATCH_WHOLE, &triggers->catch_state);
}

static void lower_earliest(struct triggers *triggers, u64 start)
{
	s64 earliest = atomic64_read(&triggers->earliest);

	while ((!earliest || start < earliest) &&
	       !atomic64_try_cmpxchg(&triggers->earliest, &earliest, start))
		;
}

/* Straight after the call's last record. */
void xtrace_trigger_fire(struct lane *lane, struct ring *ring, const struct tracee *tracee,
			 const struct xtrace_trigger *trigger, const struct xtrace_caught *call)
{
	struct triggers *triggers = &lane->triggers;
	int limit = READ_ONCE(triggers->limit);

	assert_writer();
	if (!atomic_add_unless(&triggers->fired, 1, limit))
		return;

	log_sized(ring, sized_tag(XTRACE_KIND_TRIGGER, trigger->kind, sizeof(*call)), trigger->id,
		  call->end, call);
	leave_catch(triggers, tracee, trigger, call);
	lower_earliest(triggers, call->start);
	if (atomic_inc_return(&triggers->logged) == limit)
		WRITE_ONCE(lane->policy.closed, true);
	/* Pairs with xtrace_ring_reserve_slowly(): a ring that the last hold fills loses nothing. */
	smp_mb__before_atomic();
	atomic_inc(&lane->policy.holds);
	irq_work_queue(&triggers->irq_work);
}
