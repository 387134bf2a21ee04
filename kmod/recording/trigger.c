// SPDX-License-Identifier: GPL-2.0
/* The call that meets a trigger stops the overwriting itself. The rest can wait for a worker. */
#include <linux/math64.h>

#include "compat/kernel.h"
#include "recording/log.h"

#define MAX_TIME_NS (7ULL * 24 * 3600 * NSEC_PER_SEC)

static bool is_met(const struct xtrace_trigger *trigger, s64 duration, s64 result)
{
	switch (trigger->kind) {
	case XTRACE_TRIGGER_SLOWER:
		return duration > trigger->value;
	case XTRACE_TRIGGER_INT:
		return (u32)result == (u32)trigger->value;
	default:
		return result == trigger->value;
	}
}

static void fire(struct recording *recording, struct ring *ring,
		 const struct xtrace_trigger *trigger)
{
	struct triggers *triggers = &recording->triggers;

	if (!atomic_add_unless(&triggers->fired, 1, triggers->limit))
		return;

	log_sized(ring, sized_tag(XTRACE_KIND_TRIGGER, trigger->kind, 0), trigger->id,
		  recording_now(recording), NULL);
	if (atomic_inc_return(&triggers->logged) == triggers->limit)
		WRITE_ONCE(recording->policy.closed, true);
	/* A CPU that the last hold leaves without room has lost nothing. See ring_reserve(). */
	smp_mb__before_atomic();
	atomic_inc(&recording->policy.holds);
	irq_work_queue(&triggers->irq_work);
}

/* For a writer, which has just logged the end of a call of function @id. */
void triggers_judge(struct recording *recording, struct ring *ring, u32 id, s64 duration,
		    s64 result)
{
	const struct xtrace_trigger *trigger = recording->triggers.list;

	for (; trigger < recording->triggers.list + recording->triggers.count; trigger++) {
		if (trigger->id == id && is_met(trigger, duration, result)) {
			fire(recording, ring, trigger);
			return;
		}
	}
}

/* Under the recording's state_lock. */
void triggers_publish(struct recording *recording)
{
	int logged = atomic_read(&recording->triggers.logged);

	buffers_flush(recording);
	/* A reader that is told of a trigger finds its record. */
	smp_store_release(&recording->status->triggers, logged);
	wake_up_interruptible_all(&recording->policy.readers);
}

static void tell_reader(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, triggers.work);

	if (atomic_read(&recording->triggers.logged) == recording->triggers.limit) {
		recording_stop(recording);
		return;
	}
	mutex_lock(&recording->state_lock);
	triggers_publish(recording);
	mutex_unlock(&recording->state_lock);
}

static void queue_worker(struct irq_work *work)
{
	queue_work(system_dfl_wq, &container_of(work, struct triggers, irq_work)->work);
}

int triggers_release(struct recording *recording, unsigned long count, struct xtrace_reason *why)
{
	int released = atomic_read(&recording->triggers.released);

	if (count > READ_ONCE(recording->status->triggers))
		return refuse(why, -EINVAL, "fewer than %lu triggers have fired", count);
	while (released < count)
		if (atomic_try_cmpxchg(&recording->triggers.released, &released, count)) {
			atomic_sub(count - released, &recording->policy.holds);
			break;
		}
	return 0;
}

bool triggers_want_reader(const struct recording *recording)
{
	return READ_ONCE(recording->status->triggers) > atomic_read(&recording->triggers.released);
}

int trigger_check(const struct xtrace_trigger *trigger, struct xtrace_reason *why)
{
	if (trigger->kind > XTRACE_TRIGGER_LONG)
		return refuse(why, -EINVAL, "there is no trigger of kind %u", trigger->kind);
	if (trigger->kind == XTRACE_TRIGGER_SLOWER && (u64)trigger->value > MAX_TIME_NS)
		return refuse(why, -ERANGE, "a trigger's time can be a week at most");
	return 0;
}

void triggers_add(struct recording *recording, const struct xtrace_trigger *trigger)
{
	struct xtrace_trigger *added = &recording->triggers.list[recording->triggers.count++];

	*added = *trigger;
	if (trigger->kind == XTRACE_TRIGGER_SLOWER)
		added->value = mul_u64_u64_div_u64(trigger->value, recording->info.clock_hz,
						   NSEC_PER_SEC);
}

void triggers_init(struct triggers *triggers, unsigned int limit)
{
	triggers->limit = limit;
	init_irq_work(&triggers->irq_work, queue_worker);
	INIT_WORK(&triggers->work, tell_reader);
}

/* Once the recording has been halted, and not under xtrace_mutex. */
void triggers_exit(struct triggers *triggers)
{
	irq_work_sync(&triggers->irq_work);
	cancel_work_sync(&triggers->work);
}
