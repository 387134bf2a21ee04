/* SPDX-License-Identifier: GPL-2.0 */
/* recording/tracepoints.c attaches these. */
#ifndef XTRACE_LOG_EVENTS_H
#define XTRACE_LOG_EVENTS_H

#include <linux/binfmts.h>
#include <linux/interrupt.h>
#include <linux/sched.h>

void xtrace_on_switch(void *data, bool preempted, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state);
void xtrace_on_waking(void *data, struct task_struct *task);
void xtrace_on_migrate(void *data, struct task_struct *task, int cpu);
void xtrace_on_softirq_raise(void *data, unsigned int number);
void xtrace_on_fork(void *data, struct task_struct *parent, struct task_struct *child);
void xtrace_on_exec(void *data, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm);
void xtrace_on_rename(void *data, struct task_struct *task, const char *name);
void xtrace_on_irq_entry(void *data, int irq, struct irqaction *action);
void xtrace_on_irq_exit(void *data, int irq, struct irqaction *action, int result);
void xtrace_on_softirq_entry(void *data, unsigned int number);
void xtrace_on_softirq_exit(void *data, unsigned int number);
void xtrace_on_vector_entry(void *data, int vector);
void xtrace_on_vector_exit(void *data, int vector);

#endif
