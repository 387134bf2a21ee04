/* SPDX-License-Identifier: GPL-2.0 */
/*
 * record --min-time: takes the records of short calls out of the chunks, and packs the rest anew.
 * A call that spans a context switch, or the end of a new chunk, stays. Reading hides it.
 */
#ifndef XTRACE_RECORD_SIEVE_H
#define XTRACE_RECORD_SIEVE_H

#include <xtrace/record.h>

#include "file/recording.h"

typedef void sieve_fn(void *context, const struct xtrace_chunk *chunk);

struct sieve;

struct sieve *sieve_open(const struct recording_info *info, sieve_fn *deliver, void *context);
void sieve_add(struct sieve *sieve, const struct xtrace_chunk *chunk);
/* Delivers what it holds back. */
void sieve_flush(struct sieve *sieve);
void sieve_close(struct sieve *sieve);

#endif
