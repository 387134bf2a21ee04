/* SPDX-License-Identifier: GPL-2.0 */
/* Brings the kernel's text into line with the selections. All under xtrace_mutex. */
#ifndef XTRACE_SLED_PATCH_H
#define XTRACE_SLED_PATCH_H

#include "compat/reason.h"
#include "sled/function.h"

struct patch_totals {
	u32 enabled;
	u32 sites;
	u32 hooked;
	u32 stuck;
};

int patch_add(bool interruptible, struct xtrace_reason *why);
void patch_remove(void);
void patch_count(struct patch_totals *totals);
bool patch_is_held(void);
void patch_exit(void);

static inline bool function_is_patched(const struct function *function)
{
	return function->attached || function_uses_sleds(function);
}

#endif
