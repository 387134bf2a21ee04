/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ENGINE_SPARE_H
#define XTRACE_ENGINE_SPARE_H

#include <stdint.h>

struct spare_memory {
	uint64_t bytes; /* that this process could have without swapping */
	uint64_t limit; /* the memory.max of a cgroup, if that is what bounds them; else 0 */
};

struct spare_memory spare_memory(void);

/* "the free memory", or what the limit leaves, for a message. Good until the next call. */
const char *spare_memory_name(struct spare_memory spare);

/* @wanted, halved until @count such buffers take at most 1/@share of the spare memory. */
uint64_t spare_buffer_size(uint64_t wanted, uint64_t count, unsigned int share);

#endif
