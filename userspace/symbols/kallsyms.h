/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's symbols. */
#ifndef XTRACE_SYMBOLS_KALLSYMS_H
#define XTRACE_SYMBOLS_KALLSYMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct kallsym {
	uint64_t address; /* 0 if the kernel hides it */
	const char *name;
	const char *module; /* CORE_MODULE for the core */
	char type;
};

struct kallsyms {
	struct kallsym *items; /* in the kernel's order */
	size_t count;
	char *text; /* private */
};

/* Reads lines like those of /proc/kallsyms, and closes @fd. Returns false, with errno set. */
bool kallsyms_read(struct kallsyms *symbols, int fd);
/* Leaves none if the file is hidden, as in some containers. */
void kallsyms_read_proc(struct kallsyms *symbols);
void kallsyms_free(struct kallsyms *symbols);

#endif
