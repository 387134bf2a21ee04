// SPDX-License-Identifier: GPL-2.0
/* From 6.2 to 6.14, the preempt count lies in pcpu_hot. */
#include <linux/percpu.h>
#include <linux/preempt.h>

#ifdef HAVE_PCPU_HOT
int used = sizeof(pcpu_hot.preempt_count);
#else
int used = sizeof(__preempt_count);
#endif
