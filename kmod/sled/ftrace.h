/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_FTRACE_H
#define XTRACE_SLED_FTRACE_H

#include <linux/ftrace.h>

int xtrace_ftrace_register(struct ftrace_ops *ops);
bool xtrace_ftrace_unregister(struct ftrace_ops *ops);
bool xtrace_ftrace_is_stuck(void);

#endif
