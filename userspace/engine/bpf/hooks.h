/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The links that run the programs at functions' entries and exits.
 *
 * A trampoline (fentry, fexit) is the cheaper at each call, but needs the function's BTF.
 * A kprobe (kprobe.multi) takes any function, by address. Removing a link takes a grace
 * period, so many functions must share one.
 */
#ifndef XTRACE_ENGINE_BPF_HOOKS_H
#define XTRACE_ENGINE_BPF_HOOKS_H

#include "engine/bpf/functions.h"
#include "engine/bpf/links.h"

/* What a recording prefers. A function that no trampoline can take gets a kprobe. */
enum hooking {
	HOOK_TRAMPOLINES,	 /* a pair of links for each function */
	HOOK_SHARED_TRAMPOLINES, /* a pair for each module */
	HOOK_KPROBES,		 /* one pair */
};

enum hooking hooking_for(const struct functions *functions, size_t count);

/* Starts zeroed but for the first three. */
struct hooks {
	const struct programs *programs;
	const struct functions *functions;
	const struct symbol *dummy; /* gets a kprobe too if any function does; may be NULL */

	struct link_pair *pairs;
	size_t nr_pairs;
	const struct choice **hooked;
	size_t nr_hooked;
	size_t nr_kprobed;	       /* the last of those */
	struct link_pair *tracepoints; /* each has only an entry */
	size_t nr_tracepoints;
};

/* Lists what the kernel refuses. Returns false if interrupted(). */
bool hooks_attach(struct hooks *hooks, const struct choices *choices, bool captures,
		  enum hooking hooking);

void hooks_attach_tracepoints(struct hooks *hooks, const struct engine_request *request);

/* Only the second frees the list of what was hooked. */
void hooks_remove_links(struct hooks *hooks);
void hooks_detach(struct hooks *hooks);

/* How often the kernel has skipped a program, because it was running already or out of room. */
struct misses {
	uint64_t all;
	uint64_t exits; /* those of them at which a call may have ended unseen */
};

struct misses hooks_misses(const struct hooks *hooks);

#endif
