/* SPDX-License-Identifier: GPL-2.0 */
/* The slow path. arch/arch.h declares its other two ways in. */
#ifndef XTRACE_LOG_LOG_H
#define XTRACE_LOG_LOG_H

#include <linux/ftrace.h>

/* The ftrace callback for an fentry site that has other users too. */
void xtrace_shared_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *regs);

#endif
