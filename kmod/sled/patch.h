/* SPDX-License-Identifier: GPL-2.0 */
/* Brings the kernel's text into line with each function's @wanted. */
#ifndef XTRACE_SLED_PATCH_H
#define XTRACE_SLED_PATCH_H

#include "base/reason.h"

struct patch_totals {
	u32 sites;
	u32 hooked;
	u32 stuck;
};

int xtrace_patch_add(bool interruptible, struct xtrace_reason *why);
void xtrace_patch_remove(void);
void xtrace_patch_count(struct patch_totals *totals);
/* Waits until the removal of a kprobe has been acted on. */
void xtrace_patch_flush(void);
void xtrace_patch_quiesce(void);
void xtrace_patch_exit(void);

#endif
