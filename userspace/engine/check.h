/* SPDX-License-Identifier: GPL-2.0 */
/* Whether this machine can trace, and if not, why. It needs neither root nor the module. */
#ifndef XTRACE_ENGINE_CHECK_H
#define XTRACE_ENGINE_CHECK_H

#include <stdbool.h>
#include <stddef.h>

struct feature {
	const char *name;
	bool present;
	const char *needed_by;
	const char *remedy; /* NULL if it is present */
};

struct diagnosis {
	struct feature features[32];
	size_t nr_features;
	bool kmod, bpf;	    /* whether each engine has recorded */
	bool ok;	    /* the one that record takes by default has */
	bool kmod_loadable; /* it is not loaded, but could be, or could be built */
};

/* Why each failed to record, or NULL if it did record. */
struct refusals {
	char *kmod, *bpf;
	char *counter; /* the module, by the CPU's counter */
};

void diagnose(struct diagnosis *diagnosis, const struct refusals *refusals);

#endif
