/* SPDX-License-Identifier: GPL-2.0 */
/* The arguments and values of the slow calls and of all others; of many, a random sample. */
#ifndef XTRACE_VIEW_EXPLAIN_SAMPLES_H
#define XTRACE_VIEW_EXPLAIN_SAMPLES_H

#include "calls/call.h"

#define MOST_SAMPLES 8192

enum sample_side {
	SIDE_SLOW,
	SIDE_OTHERS,
	NR_SAMPLE_SIDES
};

struct sample {
	bool known;
	uint64_t bits; /* they order as unsigned; with @text, its hash */
	char *text;    /* of a string, a well-known type, an enumerator or a bool */
};

/* What calls have under one name. */
struct feature {
	const char *name;
	enum type_kind kind;
	struct sample *samples[NR_SAMPLE_SIDES];
};

/* All zero is empty. */
struct samples {
	struct feature *features;
	size_t nr_features;
	uint64_t calls[NR_SAMPLE_SIDES];
	unsigned short random[3];
};

void samples_add(struct samples *samples, enum sample_side side, const struct recording *recording,
		 const struct call *call);
void samples_free(struct samples *samples);

static inline bool feature_is_quantity(const struct feature *feature)
{
	return feature->kind == TYPE_SIGNED || feature->kind == TYPE_UNSIGNED;
}

static inline bool feature_is_address(const struct feature *feature)
{
	return feature->kind == TYPE_POINTER || feature->kind == TYPE_STRING;
}

/* The bits of a number, from those of its sample, and back. */
static inline uint64_t feature_bits(const struct feature *feature, uint64_t bits)
{
	return feature->kind == TYPE_SIGNED ? bits ^ (1ULL << 63) : bits;
}

#endif
