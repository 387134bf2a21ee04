// SPDX-License-Identifier: GPL-2.0
#include "summary/histogram.h"

#include <math.h>

#include "base/memory.h"

static unsigned int width_shift(unsigned int index)
{
	return MAX(index / HISTOGRAM_STEPS, 1) - 1;
}

uint64_t histogram_bucket_floor(unsigned int index)
{
	unsigned int shift = width_shift(index);

	if (index >= HISTOGRAM_BUCKETS)
		return UINT64_MAX;
	return (uint64_t)(index - shift * HISTOGRAM_STEPS) << shift;
}

uint64_t histogram_bucket_count(const struct histogram *histogram, unsigned int index)
{
	const struct octave *octave = histogram->octaves[index / HISTOGRAM_STEPS];
	unsigned int step = index % HISTOGRAM_STEPS;

	return octave ? octave->low[step] + (octave->rest ? octave->rest[step] : 0) : 0;
}

void histogram_fill(struct histogram *histogram, unsigned int index, uint64_t count)
{
	struct octave **place = &histogram->octaves[index / HISTOGRAM_STEPS];
	struct octave *octave = *place = *place ?: xcalloc(1, sizeof(*octave));
	unsigned int step = index % HISTOGRAM_STEPS;

	count += octave->low[step];
	octave->low[step] = count <= UINT16_MAX ? count : 0;
	if (count > UINT16_MAX) {
		octave->rest = octave->rest ?: xcalloc(HISTOGRAM_STEPS, sizeof(*octave->rest));
		octave->rest[step] += count;
	}
}

void histogram_merge(struct histogram *sum, const struct histogram *part)
{
	if (!part->count)
		return;
	sum->min = sum->count ? MIN(sum->min, part->min) : part->min;
	sum->max = MAX(sum->max, part->max);
	sum->count += part->count;
	for (unsigned int i = histogram_bucket(part->min); i <= histogram_bucket(part->max); i++)
		if (histogram_bucket_count(part, i))
			histogram_fill(sum, i, histogram_bucket_count(part, i));
}

void histogram_clear(struct histogram *histogram)
{
	for (unsigned int i = 0; i < HISTOGRAM_OCTAVES; i++) {
		if (histogram->octaves[i])
			free(histogram->octaves[i]->rest);
		free(histogram->octaves[i]);
	}
	*histogram = (struct histogram){};
}

uint64_t histogram_at_rank(const struct histogram *histogram, uint64_t rank)
{
	unsigned int index = histogram_bucket(histogram->min);
	uint64_t middle, seen = 0;

	if (rank >= histogram->count)
		return histogram->max;
	if (rank <= 1)
		return histogram->min;
	while ((seen += histogram_bucket_count(histogram, index)) < rank)
		index++;
	middle = histogram_bucket_floor(index) + (1ULL << width_shift(index)) / 2;
	return MIN(MAX(middle, histogram->min), histogram->max);
}

uint64_t histogram_percentile(const struct histogram *histogram, double percent)
{
	return histogram_at_rank(histogram,
				 (uint64_t)ceil((double)histogram->count * percent / 100));
}
