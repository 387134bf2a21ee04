/* SPDX-License-Identifier: GPL-2.0 */
/* The blocks of an open xtrace.data, as a source. A cursor decodes one block at a time. */
#ifndef XTRACE_FILE_BLOCKS_H
#define XTRACE_FILE_BLOCKS_H

#include "file/format.h"
#include "file/source.h"

/* Takes over @fd and @recording. The source has no strands until blocks_gather(). */
struct source *blocks_open(int fd, struct recording *recording);

/* Takes a block whose checksum is right. Returns false if its header is not sound. */
bool blocks_add(struct source *source, const struct block_header *header, uint64_t offset,
		size_t size);

/* Makes a strand of each CPU's blocks, and completes the recording with what they tell. */
void blocks_gather(struct source *source);

#endif
