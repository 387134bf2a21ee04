/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_FUNCTION_H
#define XTRACE_SLED_FUNCTION_H

#include <linux/module.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "arch/arch.h"
#include "log/probe.h"

enum refusal {
	REFUSAL_NONE,
	REFUSAL_CPUIDLE,
	REFUSAL_NOINSTR,
	REFUSAL_ENTRY,
	REFUSAL_KPROBES,
	REFUSAL_PORT,		/* arch_refusal() says why */
	REFUSAL_XTRACE,
	REFUSAL_TRACER,
	REFUSAL_NOTRACE,
	REFUSAL_XRAY_VERSION,
	REFUSAL_XRAY_KIND,
};

struct span {
	unsigned long start;
	unsigned long end;
};

/* What the compiler has moved out of a function as unlikely to run. */
struct cold_part {
	struct span text;
	u32 parent_hash;
	u32 parents;		/* how many functions its name could refer to */
	bool has_variable_tail;
};

/*
 *                   planned                 attached, or has sleds
 *   in the catalog ---------> sites lead to stubs ---------> patched
 *          ^                                                    |
 *          `------------- restored, once not @wanted -----------'
 *
 * A function that is no longer wanted and cannot be restored, for a kprobe on one of its sites
 * or because ftrace has shut down, is "stuck".
 */
struct function {
	struct tracee tracee;

	/* What it is. */
	struct span text;
	struct object *object;
	const struct cold_part *cold;	/* found by name, so its own only if that has one parent */
	const struct xray_sled *sleds;
	u16 nr_sleds;
	u8 nr_names;
	u8 refusal;
	u8 refusal_number;	/* the XRay version or kind */
	bool has_variable_tail;

	/* How it is patched. */
	bool wanted;		/* set by select/ */
	bool planned;		/* its sites, if it has any, lead to stubs */
	bool attached;		/* its fentry site is in our ftrace filter */
	u16 nr_sites;
	struct site *sites;
};

/* One stretch of text: vmlinux, a module, or a module's init text. */
struct object {
	struct list_head link;
	struct module *module;	/* valid until @gone */
	char name[MODULE_NAME_LEN];
	struct span text;
	bool init;
	bool gone;
	unsigned int nr_functions, nr_cold_parts;
	struct function *functions;	/* both in the order of their addresses */
	struct cold_part *cold_parts;
	char *names;
};

#define for_each_function_of(function, object)	\
	for (function = (object)->functions;	\
	     function < (object)->functions + (object)->nr_functions; function++)

static inline bool span_has(const struct span *span, unsigned long address)
{
	return address >= span->start && address < span->end;
}

static inline const char *next_name(const char *name)
{
	return name + strlen(name) + 1;
}

static inline struct function *function_of(const struct tracee *tracee)
{
	return container_of(tracee, struct function, tracee);
}

static inline bool function_is_wanted(const struct function *function)
{
	return function->wanted && !function->object->gone;
}

static inline bool function_uses_sleds(const struct function *function)
{
	return function->nr_sites && function->sites[0].kind == SITE_ENTRY;
}

static inline bool function_is_patched(const struct function *function)
{
	return function->attached || function_uses_sleds(function);
}

#endif
