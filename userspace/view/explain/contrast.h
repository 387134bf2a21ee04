/* SPDX-License-Identifier: GPL-2.0 */
/* The condition on a feature that best tells the slow calls from the others. */
#ifndef XTRACE_VIEW_EXPLAIN_CONTRAST_H
#define XTRACE_VIEW_EXPLAIN_CONTRAST_H

#include "view/explain/samples.h"

enum relation {
	RELATION_EQUAL,
	RELATION_AT_LEAST,
	RELATION_AT_MOST,
	RELATION_BIT_SET,
	RELATION_BIT_CLEAR,
};

struct contrast {
	enum relation relation;
	struct sample operand;					 /* for a bit, its mask */
	size_t meeting[NR_SAMPLE_SIDES], known[NR_SAMPLE_SIDES]; /* numbers of samples */
	struct sample
		usual[NR_SAMPLE_SIDES]; /* the median of a quantity, and else the most frequent */
	/* The logarithm of the chance of finding such a contrast where there is none. */
	double chance;
};

/* Returns false if no condition holds of most slow calls, and of far fewer others. */
bool contrast_find(const struct feature *feature, struct contrast *contrast);

/*
 * The logarithm of the chance that @meeting or more of @chosen things meet a condition, if they
 * are drawn at random from @all, of which @all_meeting do. That is Fisher's exact test.
 */
double chance_of_draw(double meeting, double chosen, double all_meeting, double all);

/* Whether its name says that it counts bytes. */
bool feature_is_size(const struct feature *feature);

#endif
