// SPDX-License-Identifier: GPL-2.0
/* What the scheduler and interrupts do to the watched tasks. */
#include <linux/binfmts.h>
#include <linux/interrupt.h>
#include <linux/tracepoint.h>
#include <trace/events/cgroup.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "recording/log.h"
#include "recording/tracepoints.h"
#include "recording/watch.h"

struct probe {
	const char *name;
	void *function;
	bool optional;
	struct tracepoint *tracepoint;
};

static unsigned int users;

/* @state is what it asked for, which a signal may have undone since. */
static unsigned int how_it_leaves(struct task_struct *task, bool preempted, unsigned int state)
{
	if (preempted || state == TASK_RUNNING || task_is_running(task))
		return XTRACE_LEAVE_RUNNABLE;
	if (state & TASK_DEAD)
		return XTRACE_LEAVE_DEAD;
	if ((state & TASK_IDLE) == TASK_UNINTERRUPTIBLE || (state & TASK_RTLOCK_WAIT))
		return XTRACE_LEAVE_BLOCKED;
	return XTRACE_LEAVE_SLEEPING;
}

static void on_switch(void *data, bool preempted, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	struct writer writer;

	if (writer_begin(&writer)) {
		watch_switch(&writer, next, how_it_leaves(prev, preempted, prev_state));
		writer_end(&writer);
	}
}

static void on_waking(void *data, struct task_struct *task)
{
	unsigned int by = in_hardirq() ? XTRACE_WAKE_BY_IRQ :
			  in_serving_softirq() ? XTRACE_WAKE_BY_SOFTIRQ : XTRACE_WAKE_BY_TASK;
	struct writer writer;

	if (writer_begin(&writer)) {
		watch_wake(&writer, task, by);
		writer_end(&writer);
	}
}

static void on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct recording *recording;
	struct writer writer;

	if (writer_begin(&writer)) {
		for_each_recording(recording)
			filter_fork(&recording->filter, parent, child);
		writer_end(&writer);
	}
}

/* A thread that execs takes over its leader's id. */
static void on_exec(void *data, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm)
{
	struct recording *recording;
	struct writer writer;

	if (writer_begin(&writer)) {
		watch_rename(&writer, task->comm);
		for_each_recording(recording)
			filter_exec(&recording->filter, task);
		watch_refresh(&writer);
		writer_end(&writer);
	}
}

static void on_rename(void *data, struct task_struct *task, const char *name)
{
	struct writer writer;

	if (task == current && writer_begin(&writer)) {
		watch_rename(&writer, name);
		writer_end(&writer);
	}
}

static void refresh_all(struct work_struct *work)
{
	watch_refresh_all();
}

static DECLARE_WORK(refresh_work, refresh_all);

/* A task that moves itself is judged at once. One that runs elsewhere needs an IPI. */
static void on_cgroup(void *data, struct cgroup *cgroup, const char *path, struct task_struct *task,
		      bool whole_group)
{
	struct recording *recording;
	struct writer writer;
	bool matters = false;

	if (!writer_begin(&writer))
		return;
	for_each_recording(recording)
		matters |= !!recording->filter.cgroup;
	watch_refresh(&writer);
	writer_end(&writer);
	if (matters)
		schedule_work(&refresh_work);
}

static void on_cgroup_rmdir(void *data, struct cgroup *cgroup, const char *path)
{
	struct recording *recording;
	struct writer writer;

	if (writer_begin(&writer)) {
		for_each_recording(recording)
			filter_rmdir(&recording->filter, cgroup, path);
		writer_end(&writer);
	}
}

static void on_cgroup_mkdir(void *data, struct cgroup *cgroup, const char *path)
{
	struct recording *recording;
	struct writer writer;

	if (writer_begin(&writer)) {
		for_each_recording(recording)
			filter_mkdir(&recording->filter, cgroup, path);
		writer_end(&writer);
	}
}

static void log_interrupt(unsigned int kind, unsigned int detail, u32 number)
{
	struct writer writer;
	unsigned int lane;

	if (!this_cpu_read(xtrace_cpu_state.watched) || !writer_begin(&writer))
		return;
	for_each_lane(lane, writer.state->watched)
		log_sized(&buffer_of(recordings[lane], writer.cpu)->ring,
			  sized_tag(kind, detail, 0), number, recording_now(recordings[lane]),
			  NULL);
	writer_end(&writer);
}

static void on_irq_entry(void *data, int irq, struct irqaction *action)
{
	log_interrupt(XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_DEVICE, irq);
}

static void on_irq_exit(void *data, int irq, struct irqaction *action, int result)
{
	log_interrupt(XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_DEVICE, irq);
}

static void on_softirq_entry(void *data, unsigned int number)
{
	log_interrupt(XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_SOFT, number);
}

static void on_softirq_exit(void *data, unsigned int number)
{
	log_interrupt(XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_SOFT, number);
}

static void on_vector_entry(void *data, int vector)
{
	log_interrupt(XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_VECTOR, vector);
}

static void on_vector_exit(void *data, int vector)
{
	log_interrupt(XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_VECTOR, vector);
}

/* A probe is registered as a void *, so the compiler is shown its type here. */
#define PROBE(tracepoint, probe, is_optional) {						\
	.name = #tracepoint,								\
	.function = probe,								\
	.optional = (is_optional) + BUILD_BUG_ON_ZERO(					\
		!__same_type(check_trace_callback_type_##tracepoint, void (typeof(probe) *))),	\
}

#define VECTOR_PROBES(name) \
	{ #name "_exit", on_vector_exit, true }, { #name "_entry", on_vector_entry, true },

static struct probe probes[] = {
	PROBE(sched_switch, on_switch, false),
	PROBE(sched_waking, on_waking, false),
	PROBE(sched_process_fork, on_fork, false),
	PROBE(sched_process_exec, on_exec, false),
	PROBE(task_rename, on_rename, false),
	PROBE(cgroup_attach_task, on_cgroup, true),
	PROBE(cgroup_mkdir, on_cgroup_mkdir, true),
	PROBE(cgroup_rmdir, on_cgroup_rmdir, true),
	PROBE(irq_handler_exit, on_irq_exit, false),
	PROBE(irq_handler_entry, on_irq_entry, false),
	PROBE(softirq_exit, on_softirq_exit, false),
	PROBE(softirq_entry, on_softirq_entry, false),
	ARCH_VECTORS(VECTOR_PROBES)
};

static void match_tracepoint(struct tracepoint *tracepoint, void *unused)
{
	struct probe *probe;

	for (probe = probes; probe < probes + ARRAY_SIZE(probes); probe++)
		if (!strcmp(probe->name, tracepoint->name))
			probe->tracepoint = tracepoint;
}

static void detach(unsigned int count)
{
	while (count--)
		if (probes[count].tracepoint)
			tracepoint_probe_unregister(probes[count].tracepoint,
						    probes[count].function, NULL);
}

int tracepoints_get(struct xtrace_reason *why)
{
	unsigned int i;
	int err;

	if (!probes[0].tracepoint)
		for_each_kernel_tracepoint(match_tracepoint, NULL);

	for (i = 0; !users && i < ARRAY_SIZE(probes); i++) {
		struct probe *probe = &probes[i];

		if (probe->tracepoint)
			err = tracepoint_probe_register(probe->tracepoint, probe->function, NULL);
		else
			err = probe->optional ? 0 : -ENOENT;
		if (err) {
			detach(i);
			return refuse(why, err, "cannot attach to the tracepoint %s: %pe",
				      probe->name, ERR_PTR(err));
		}
	}
	users++;
	return 0;
}

void tracepoints_put(void)
{
	if (!--users)
		detach(ARRAY_SIZE(probes));
}

void tracepoints_exit(void)
{
	tracepoint_synchronize_unregister();
	cancel_work_sync(&refresh_work);
}
