// SPDX-License-Identifier: GPL-2.0
#include "calls/call.h"

#include "base/memory.h"

const char *state_name(enum state state)
{
	static const char *const names[NR_STATES] = { "running", "sleeping", "runnable",
						      "interrupt", "unknown" };

	return names[state];
}

const char *call_ending_name(enum call_ending ending)
{
	static const char *const names[] = {
		[CALL_OPEN] = "open",
		[CALL_COMPLETE] = "complete",
		[CALL_NO_ENTRY] = "no-entry",
		[CALL_NO_EXIT] = "no-exit",
		[CALL_LOST] = "lost",
		[CALL_TASK_EXITED] = "task-exited",
		[CALL_UNFINISHED] = "unfinished",
		[CALL_OUT_OF_RANGE] = "out-of-range",
		[CALL_TOO_DEEP] = "too-deep",
	};

	return names[ending];
}

const char *interrupt_name(const struct recording *recording, uint32_t interrupt,
			   char text[PAUSE_CAUSE_SIZE])
{
	static const char *const softirqs[] = { "HI",	    "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
						"IRQ_POLL", "TASKLET", "SCHED",	 "HRTIMER", "RCU" };
	uint32_t kind = XTRACE_INTERRUPT_KIND(interrupt),
		 number = XTRACE_INTERRUPT_NUMBER(interrupt);
	const char *name = recording_interrupt(recording, interrupt);

	if (kind == XTRACE_IRQ_VECTOR) {
		const struct arch *arch = arch_named(recording->info.arch.name ?: "");

		name = arch && arch->vector_name ? arch->vector_name(number) : NULL;
	}
	if (kind == XTRACE_IRQ_SOFT && number < ARRAY_SIZE(softirqs))
		snprintf(text, PAUSE_CAUSE_SIZE, "softirq %s", softirqs[number]);
	else if (name)
		snprintf(text, PAUSE_CAUSE_SIZE, "interrupt %s", name);
	else if (kind == XTRACE_IRQ_VECTOR)
		snprintf(text, PAUSE_CAUSE_SIZE, "vector %u", number);
	else
		snprintf(text, PAUSE_CAUSE_SIZE, "%sirq %u", kind == XTRACE_IRQ_SOFT ? "soft" : "",
			 number);
	return text;
}

const char *task_name(const char *name, uint32_t tid, char text[PAUSE_CAUSE_SIZE])
{
	if (tid == XTRACE_TID_HIDDEN)
		snprintf(text, PAUSE_CAUSE_SIZE, "%.16s", name);
	else
		snprintf(text, PAUSE_CAUSE_SIZE, "%.16s (%u)", name, tid);
	return text;
}

const char *pause_cause(const struct recording *recording, const struct pause *pause,
			char text[PAUSE_CAUSE_SIZE])
{
	bool woken = pause->state == STATE_SLEEPING && pause->woken;

	if (pause->state == STATE_INTERRUPT || (woken && pause->interrupt))
		return interrupt_name(recording, pause->interrupt, text);
	if (woken && pause->woken_by == XTRACE_WAKE_BY_TASK)
		return task_name(pause->waker.name, pause->waker.tid, text);
	if (woken)
		snprintf(text, PAUSE_CAUSE_SIZE, "%s",
			 pause->woken_by == XTRACE_WAKE_BY_SOFTIRQ ? "a softirq" : "an interrupt");
	else
		text[0] = '\0';
	return text;
}
