/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's functions, and the ways in which BPF can hook each. */
#ifndef XTRACE_ENGINE_BPF_FUNCTIONS_H
#define XTRACE_ENGINE_BPF_FUNCTIONS_H

#include "symbols/catalog.h"

struct functions {
	struct catalog *catalog; /* a function's id is its index, plus one */
	uint64_t *addresses;	 /* by that index */
	uint64_t return_hook;	 /* what a kprobe puts in place of a return address */
	uint64_t text, high_memory, vmemmap_base; /* the addresses of these; or 0 */
	bool multi_attach;	 /* the kernel can hook many functions with one link */
	bool pools_returns;	 /* such a link has a fixed number of return hooks */
	bool shares_trampolines; /* one link can also have many trampolines */
};

void functions_read(struct functions *functions);

/*
 * The BTF id by which a trampoline attaches to @symbol. If there is none, 0, with the
 * reason in @refused.
 */
uint32_t trampoline_target(struct catalog *catalog, const struct symbol *symbol,
			   const char **refused);

#endif
