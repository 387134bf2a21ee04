/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's three ways to attach a program to functions. hooks.h chooses among them. */
#ifndef XTRACE_ENGINE_BPF_LINKS_H
#define XTRACE_ENGINE_BPF_LINKS_H

#include "engine/bpf/programs.h"

enum side {
	SIDE_EXIT, /* attached first, so that no call has its entry hooked alone */
	SIDE_ENTRY,
	NR_SIDES,
};

struct link_pair {
	int links[NR_SIDES];
	int programs[NR_SIDES]; /* of trampolines, whose pair owns them; else -1 */
};

/* A function to attach to. */
struct target {
	const struct choice *choice;
	union hook hook;
	uint64_t address;
	uint32_t btf_id; /* 0 if no trampoline can take it */
};

/* These return 0 or -errno, and attach to all of the targets or to none. */
int link_trampoline(struct link_pair *pair, const struct programs *programs,
		    const struct target *target);
/* The targets are of one module. -EINVAL and -ENOENT mean that one of them is at fault. */
int link_shared_trampolines(struct link_pair *pair, const struct programs *programs,
			    const struct target *targets, size_t count);
int link_kprobes(struct link_pair *pair, const struct programs *programs,
		 const struct target *targets, size_t count, bool pools_returns);
int link_tracepoint(struct link_pair *pair, const struct programs *programs, const char *name,
		    uint32_t number);

void close_sides(const int fds[NR_SIDES]);

#endif
