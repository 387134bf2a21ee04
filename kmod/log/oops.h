/* SPDX-License-Identifier: GPL-2.0 */
/* recording/oops.c registers these. */
#ifndef XTRACE_LOG_OOPS_H
#define XTRACE_LOG_OOPS_H

#include <linux/ftrace.h>
#include <linux/notifier.h>

void xtrace_oops_arm(void);
void xtrace_oops_copy_calls(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			    struct ftrace_regs *regs);
int xtrace_oops_print_calls(struct notifier_block *block, unsigned long event, void *data);
int xtrace_oops_print_calls_on_die(struct notifier_block *block, unsigned long event, void *data);

#endif
