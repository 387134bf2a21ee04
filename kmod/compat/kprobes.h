/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_COMPAT_KPROBES_H
#define XTRACE_COMPAT_KPROBES_H

#include "compat/symbols.h"

/* Returns the kprobe at @address, armed or not, or NULL. */
static inline struct kprobe *kprobe_at(unsigned long address)
{
	struct kprobe *kprobe;

	assert_kernel_lock(kprobe_mutex);
	kprobe = kernel_call(get_kprobe)((void *)address);
	return kprobe && !kprobe_gone(kprobe) ? kprobe : NULL;
}

#endif
