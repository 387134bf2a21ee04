// SPDX-License-Identifier: GPL-2.0
/* The handlers of the tracepoints: what the scheduler and interrupts do to tasks. */
#include <linux/interrupt.h>

#include "common/task.h"
#include "log/events.h"
#include "log/others.h"
#include "log/task.h"
#include "log/watch.h"

static_assert(TASK_RUNNING == 0 && TASK_UNINTERRUPTIBLE == STATE_UNINTERRUPTIBLE);
static_assert(TASK_DEAD == STATE_DEAD && TASK_NOLOAD == STATE_NOLOAD);
static_assert(TASK_RTLOCK_WAIT == STATE_RTLOCK_WAIT);
static_assert(DEFERRING_SOFTIRQS == (BIT(HI_SOFTIRQ) | GENMASK(TASKLET_SOFTIRQ, NET_TX_SOFTIRQ)));

static unsigned int waker_context(void)
{
	if (in_hardirq())
		return XTRACE_WAKE_BY_IRQ;
	return in_serving_softirq() ? XTRACE_WAKE_BY_SOFTIRQ : XTRACE_WAKE_BY_TASK;
}

/* 0 in a task, and in a handler that has no tracepoint. */
static u32 interrupt_of(unsigned int context)
{
	if (context == XTRACE_WAKE_BY_IRQ)
		return this_cpu_read(xtrace_cpu_state.irq);
	return context == XTRACE_WAKE_BY_SOFTIRQ ? this_cpu_read(xtrace_cpu_state.softirq) : 0;
}

void xtrace_on_switch(void *data, bool preempted, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	struct writer writer;

	if (writer_begin(&writer)) {
		xtrace_watch_switch(&writer, next,
				    leave_reason(preempted, prev_state, READ_ONCE(prev->__state)));
		writer_end(&writer);
	}
}

void xtrace_on_waking(void *data, struct task_struct *task)
{
	unsigned int context = waker_context();
	struct writer writer;

	if (writer_begin(&writer)) {
		xtrace_watch_wake(&writer, task, context, interrupt_of(context));
		writer_end(&writer);
	}
}

void xtrace_on_migrate(void *data, struct task_struct *task, int cpu)
{
	xtrace_others_log(XTRACE_KIND_MIGRATE, cpu, xtrace_task_key(task));
}

void xtrace_on_softirq_raise(void *data, unsigned int number)
{
	unsigned int context = waker_context();
	u32 raiser = interrupt_of(context);

	if (!raiser && context != XTRACE_WAKE_BY_TASK)
		raiser = XTRACE_RAISER_UNKNOWN;
	if (DEFERRING_SOFTIRQS & BIT(number))
		xtrace_others_log(XTRACE_KIND_RAISE, number, raiser);
}

void xtrace_on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct lane *lane;
	struct writer writer;

	if (writer_begin(&writer)) {
		for_each_lane(lane)
			xtrace_filter_fork(&lane->filter, parent, child);
		writer_end(&writer);
	}
	xtrace_others_log(XTRACE_KIND_FORK, 0, xtrace_task_key(child));
}

/* A thread that execs takes over its leader's id. */
void xtrace_on_exec(void *data, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm)
{
	struct lane *lane;
	struct writer writer;

	if (writer_begin(&writer)) {
		xtrace_watch_rename(&writer, task->comm);
		for_each_lane(lane)
			xtrace_filter_exec(&lane->filter, task);
		xtrace_watch_refresh(&writer);
		writer_end(&writer);
	}
}

void xtrace_on_rename(void *data, struct task_struct *task, const char *name)
{
	struct writer writer;

	if (task == current && writer_begin(&writer)) {
		xtrace_watch_rename(&writer, name);
		writer_end(&writer);
	}
}

static void log_interrupt(unsigned int kind, unsigned int detail, u32 number)
{
	u32 handled = kind == XTRACE_KIND_IRQ_ENTER ? XTRACE_INTERRUPT(detail, number) : 0;
	struct writer writer;
	struct lane *lane;

	if (detail == XTRACE_IRQ_SOFT)
		this_cpu_write(xtrace_cpu_state.softirq, handled);
	else
		this_cpu_write(xtrace_cpu_state.irq, handled);
	if (!this_cpu_read(xtrace_cpu_state.watched) || !writer_begin(&writer))
		return;
	for_each_lane_in(lane, writer.state->watched)
		log_sized(&buffer_of(lane, writer.cpu)->ring, sized_tag(kind, detail, 0), number,
			  lane_now(lane), NULL);
	writer_end(&writer);
}

void xtrace_on_irq_entry(void *data, int irq, struct irqaction *action)
{
	log_interrupt(XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_DEVICE, irq);
}

void xtrace_on_irq_exit(void *data, int irq, struct irqaction *action, int result)
{
	log_interrupt(XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_DEVICE, irq);
}

void xtrace_on_softirq_entry(void *data, unsigned int number)
{
	log_interrupt(XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_SOFT, number);
}

void xtrace_on_softirq_exit(void *data, unsigned int number)
{
	log_interrupt(XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_SOFT, number);
}

void xtrace_on_vector_entry(void *data, int vector)
{
	log_interrupt(XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_VECTOR, vector);
}

void xtrace_on_vector_exit(void *data, int vector)
{
	log_interrupt(XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_VECTOR, vector);
}
