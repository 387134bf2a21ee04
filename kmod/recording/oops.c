// SPDX-License-Identifier: GPL-2.0
/* Has log/oops.c called on an oops or a panic, while a recording asks for that. */
#include <linux/kdebug.h>
#include <linux/panic_notifier.h>

#include "arch/arch.h"
#include "base/locks.h"
#include "log/oops.h"
#include "recording/oops.h"
#include "sled/ftrace.h"

static struct ftrace_ops oops_ops = { .func = xtrace_oops_copy_calls };
static struct notifier_block die_notifier = { .notifier_call = xtrace_oops_print_calls_on_die };
static struct notifier_block panic_notifier = { .notifier_call = xtrace_oops_print_calls };
static bool notified;
static unsigned int users;

static int register_oops_ops(void)
{
	unsigned long sites[] = { kernel_address(oops_enter), kernel_address(panic) };
	/* A page fault prints a good deal before oops_enter(), and nmi_panic() skips panic(). */
	unsigned long optional[] = { xtrace_arch_fault_reporter(), kernel_address(vpanic) };
	int err = ftrace_set_filter_ips(&oops_ops, sites, ARRAY_SIZE(sites), 0, 1);
	unsigned int i;

	for (i = 0; !err && i < ARRAY_SIZE(optional); i++)
		if (optional[i])
			ftrace_set_filter_ip(&oops_ops, optional[i], 0, 0);
	return err ?: xtrace_ftrace_register(&oops_ops);
}

int xtrace_oops_get(struct xtrace_reason *why)
{
	int err;

	lockdep_assert_held(&xtrace_mutex);
	if (users) {
		users++;
		return 0;
	}
	xtrace_oops_arm();
	err = register_oops_ops();
	if (err)
		return refuse(why, err, "cannot watch for an oops: %pe", ERR_PTR(err));
	if (!notified) {
		register_die_notifier(&die_notifier);
		atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
		notified = true;
	}
	users++;
	return 0;
}

void xtrace_oops_put(void)
{
	lockdep_assert_held(&xtrace_mutex);
	/* If ftrace cannot unregister the ops, it must not be registered again. */
	if (!--users && !xtrace_ftrace_unregister(&oops_ops))
		users++;
}

/* After the last grace period. The notifiers stay until now, since removing one takes a grace period. */
void xtrace_oops_exit(void)
{
	if (notified) {
		atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
		unregister_die_notifier(&die_notifier);
	}
	ftrace_free_filter(&oops_ops);
}
