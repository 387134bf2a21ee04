/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_FUNCTION_H
#define XTRACE_SLED_FUNCTION_H

#include <linux/module.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "arch/x86/site.h"

/* Selection 0 is the global one. A recording's has the number of its lane. */
#define GLOBAL		0
#define NR_SELECTIONS	(1 + XTRACE_MAX_RECORDINGS)

enum refusal {
	REFUSAL_NONE,
	REFUSAL_CPUIDLE,
	REFUSAL_NOINSTR,
	REFUSAL_ENTRY,
	REFUSAL_KPROBES,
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
	bool has_static_tail;
};

/* How one selection wants a function. */
struct choice {
	struct xtrace_capture capture;
	u8 alias;
};

struct function {
	/* Masks, with a bit for each selection. The slow path reads the first four. */
	u8 recorded;		/* logs it now */
	u8 leaving;		/* is about to stop logging it */
	u8 under;
	u8 triggers;
	u8 selected;
	u8 parting;		/* has been leaving since before the present grace period */
	u8 dropped;		/* to keep a budget */
	u8 seen;		/* has ever logged it */

	/* What it is. */
	struct span text;
	unsigned long entry;	/* its fentry site, or 0 */
	struct object *object;
	const char *names;	/* one after the other */
	const struct cold_part *cold;	/* by its name, so its own only if that has one parent */
	const struct xray_sled *sleds;
	u32 id;
	u16 nr_sleds;
	u8 nr_names;
	u8 refusal;
	u8 refusal_number;	/* the XRay version or kind */
	bool has_static_tail;
	bool logs_argument;
	bool logs_event;
	bool never_hook;	/* its return address must be left alone */

	/* How it is patched. */
	bool planned;		/* its sites, if it has any, lead to stubs */
	bool hooked;		/* it has none, and is closed by a return hook */
	bool attached;		/* its fentry site is in our ftrace filter */
	bool shared;		/* since then, a call has found another user of ftrace there */
	u8 list_timed;		/* the second in which @list_ns was measured */
	u16 list_ns;		/* what ftrace's list function adds to such a call */
	u16 nr_sites;
	struct site *sites;

	struct choice choices[NR_SELECTIONS];
};

/* One stretch of text: vmlinux, a module, or a module's init text. */
struct object {
	struct list_head link;
	struct module *module;	/* only to be followed until @gone */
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

/* One that is leaving is still recorded, and so stays patched. */
static inline bool function_is_wanted(const struct function *function)
{
	return ((function->selected & ~function->dropped) || function->recorded) &&
	       !function->object->gone;
}

/* A trigger and --under need to see the end of the call itself, whatever it jumps to. */
static inline bool is_hooked_at_entry(const struct function *function, unsigned int lane)
{
	return function->hooked || ((function->under | function->triggers) & BIT(lane));
}

static inline bool function_uses_sleds(const struct function *function)
{
	return function->nr_sites && function->sites[0].kind == SITE_ENTRY;
}

#endif
