/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_PIN_H
#define XTRACE_SLED_PIN_H

#include <linux/ftrace.h>

int pin_watch(void);
void pin_unwatch(void);
void pin_module(void);
int pin_register(struct ftrace_ops *ops);
bool pin_unregister(struct ftrace_ops *ops);
bool pin_is_permanent(void);
void pin_flush(void);
void pin_exit(void);

#endif
