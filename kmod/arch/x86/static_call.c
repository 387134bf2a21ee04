// SPDX-License-Identifier: GPL-2.0
/* Tail jumps that are inline static calls, which the kernel rewrites when their target changes. */
#include "arch/x86/internal.h"

/*
 * Two kinds of static call end many hot functions, and are set only by __init code:
 * the security modules' hooks, and the spinlocks' paravirtual slow path.
 */
static bool can_change(unsigned long key)
{
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, key);
	return !str_has_prefix(name, "__SCK__lsm_static_call_") &&
	       strcmp(name, "__SCK__queued_spin_lock_slowpath");
}

unsigned long xtrace_arch_next_variable_tail(const struct module *mod, unsigned int *index)
{
	const struct static_call_site *sites = kernel_object(__start_static_call_sites);
	const struct static_call_site *end = kernel_object(__stop_static_call_sites);

	if (mod) {
		sites = mod->static_call_sites;
		end = sites + mod->num_static_call_sites;
	}
	while (sites + *index < end) {
		const struct static_call_site *site = &sites[(*index)++];
		unsigned long key = (unsigned long)offset_to_ptr(&site->key);

		if ((key & STATIC_CALL_SITE_TAIL) && can_change(key & ~STATIC_CALL_SITE_FLAGS))
			return (unsigned long)offset_to_ptr(&site->addr);
	}
	return 0;
}
