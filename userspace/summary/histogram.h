/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Latencies, in buckets that are each 1/64 of a power of two wide, so that a
 * bucket's middle is within 0.8% of all that it holds. All zero is empty.
 */
#ifndef XTRACE_SUMMARY_HISTOGRAM_H
#define XTRACE_SUMMARY_HISTOGRAM_H

#include <stdint.h>
#include <sys/param.h>

#define HISTOGRAM_SHIFT 6
#define HISTOGRAM_STEPS (1U << HISTOGRAM_SHIFT)
#define HISTOGRAM_OCTAVES (65 - HISTOGRAM_SHIFT)
#define HISTOGRAM_BUCKETS (HISTOGRAM_OCTAVES * HISTOGRAM_STEPS)

/* Counts are kept in two parts, so that the part which changes at every call stays in the cache. */
struct octave {
	uint16_t low[HISTOGRAM_STEPS];
	uint64_t *rest; /* allocated when one of those first overflows */
};

struct histogram {
	uint64_t count;
	uint64_t min;
	uint64_t max;
	struct octave *octaves[HISTOGRAM_OCTAVES]; /* allocated when first used */
};

void histogram_merge(struct histogram *sum, const struct histogram *part);
/* Frees what it holds, and leaves it empty. */
void histogram_clear(struct histogram *histogram);

/* The @rank-th shortest, counting from 1; and the same by nearest rank. 0 if it is empty. */
uint64_t histogram_at_rank(const struct histogram *histogram, uint64_t rank);
uint64_t histogram_percentile(const struct histogram *histogram, double percent);

/* Bucket @index holds from its floor up to, not including, that of the next. */
uint64_t histogram_bucket_floor(unsigned int index);
uint64_t histogram_bucket_count(const struct histogram *histogram, unsigned int index);

/* The first two octaves have a bucket for each nanosecond. */
static inline unsigned int histogram_bucket(uint64_t ns)
{
	unsigned int shift = 63 - HISTOGRAM_SHIFT - __builtin_clzll(ns | HISTOGRAM_STEPS);

	return shift * HISTOGRAM_STEPS + (ns >> shift);
}

/* Adds to a bucket, and to nothing else. */
void histogram_fill(struct histogram *histogram, unsigned int index, uint64_t count);

static inline void histogram_add(struct histogram *histogram, uint64_t ns)
{
	unsigned int index = histogram_bucket(ns);
	struct octave *octave = histogram->octaves[index / HISTOGRAM_STEPS];

	histogram->min = histogram->count++ ? MIN(histogram->min, ns) : ns;
	histogram->max = MAX(histogram->max, ns);
	if (octave && octave->low[index % HISTOGRAM_STEPS] < UINT16_MAX)
		octave->low[index % HISTOGRAM_STEPS]++;
	else
		histogram_fill(histogram, index, 1);
}

#endif
