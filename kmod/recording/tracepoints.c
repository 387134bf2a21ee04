// SPDX-License-Identifier: GPL-2.0
/* The kernel's tracepoints, which are attached only while some recording needs them. */
#include <linux/tracepoint.h>
#include <trace/events/cgroup.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "arch/arch.h"
#include "base/locks.h"
#include "log/events.h"
#include "recording/cgroup.h"
#include "recording/tracepoints.h"

struct handler {
	const char *name;
	void *function;
	bool optional;
	struct tracepoint *tracepoint;
};

static unsigned int users;

/* A handler is registered as a void *, so its type is checked here. */
#define HANDLER(tracepoint, handler, is_optional) {					\
	.name = #tracepoint,								\
	.function = handler,								\
	.optional = (is_optional) + BUILD_BUG_ON_ZERO(					\
		!__same_type(check_trace_callback_type_##tracepoint, void (typeof(handler) *))), \
}

#define VECTOR_HANDLERS(name)                           \
	{ #name "_exit", xtrace_on_vector_exit, true }, \
		{ #name "_entry", xtrace_on_vector_entry, true },

/* Each exit comes before its entry, so that no interrupt is seen to begin and not to end. */
static struct handler handlers[] = { HANDLER(sched_switch, xtrace_on_switch, false),
				     HANDLER(sched_waking, xtrace_on_waking, false),
				     HANDLER(sched_migrate_task, xtrace_on_migrate, false),
				     HANDLER(softirq_raise, xtrace_on_softirq_raise, false),
				     HANDLER(sched_process_fork, xtrace_on_fork, false),
				     HANDLER(sched_process_exec, xtrace_on_exec, false),
				     HANDLER(task_rename, xtrace_on_rename, false),
				     HANDLER(cgroup_attach_task, xtrace_on_cgroup_attach, true),
				     HANDLER(cgroup_mkdir, xtrace_on_cgroup_mkdir, true),
				     HANDLER(cgroup_rmdir, xtrace_on_cgroup_rmdir, true),
				     HANDLER(irq_handler_exit, xtrace_on_irq_exit, false),
				     HANDLER(irq_handler_entry, xtrace_on_irq_entry, false),
				     HANDLER(softirq_exit, xtrace_on_softirq_exit, false),
				     HANDLER(softirq_entry, xtrace_on_softirq_entry, false),
				     ARCH_VECTORS(VECTOR_HANDLERS) };

static void match_tracepoint(struct tracepoint *tracepoint, void *unused)
{
	struct handler *handler;

	for (handler = handlers; handler < handlers + ARRAY_SIZE(handlers); handler++)
		if (!strcmp(handler->name, tracepoint->name))
			handler->tracepoint = tracepoint;
}

static void detach(unsigned int count)
{
	while (count--)
		if (handlers[count].tracepoint)
			tracepoint_probe_unregister(handlers[count].tracepoint,
						    handlers[count].function, NULL);
}

int xtrace_tracepoints_get(struct xtrace_reason *why)
{
	unsigned int i;
	int err;

	lockdep_assert_held(&xtrace_mutex);
	if (!handlers[0].tracepoint)
		for_each_kernel_tracepoint(match_tracepoint, NULL);

	for (i = 0; !users && i < ARRAY_SIZE(handlers); i++) {
		struct handler *handler = &handlers[i];

		err = handler->optional ? 0 : -ENOENT;
		if (handler->tracepoint)
			err = tracepoint_probe_register(handler->tracepoint, handler->function,
							NULL);
		if (err) {
			detach(i);
			return refuse(why, err, "cannot attach to the tracepoint %s: %pe",
				      handler->name, ERR_PTR(err));
		}
	}
	users++;
	return 0;
}

void xtrace_tracepoints_put(void)
{
	lockdep_assert_held(&xtrace_mutex);
	if (!--users)
		detach(ARRAY_SIZE(handlers));
}

void xtrace_tracepoints_exit(void)
{
	tracepoint_synchronize_unregister();
	xtrace_cgroups_exit();
}
