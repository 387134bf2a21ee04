// SPDX-License-Identifier: GPL-2.0
/*
 * A condition is chosen after a look at the slow calls, so its chance is multiplied by the number
 * of those that could have been chosen.
 */
#include "view/explain/contrast.h"

#include <fnmatch.h>
#include <math.h>

#include "base/memory.h"

#define LEAST_SLOW_SHARE 0.6
/* The others meet the condition at most this often, for each time that the slow calls do. */
#define MOST_OTHERS_RATIO 0.5

struct search {
	struct sample *sorted[NR_SAMPLE_SIDES];
	size_t count[NR_SAMPLE_SIDES];
	struct contrast *best;
};

static double log_choose(double all, double chosen)
{
	return lgamma(all + 1) - lgamma(chosen + 1) - lgamma(all - chosen + 1);
}

/* Above the mean, each term is less than the one before, so this sum is bounded by its first. */
double chance_of_draw(double meeting, double chosen, double all_meeting, double all)
{
	double terms = fmin(chosen, all_meeting) - meeting + 1;

	return log(terms) + log_choose(all_meeting, meeting) +
	       log_choose(all - all_meeting, chosen - meeting) - log_choose(all, chosen);
}

bool feature_is_size(const struct feature *feature)
{
	return !fnmatch("*@(count|len|length|size|bytes)", feature->name, FNM_EXTMATCH);
}

static int lowest_first(const void *one, const void *other)
{
	const struct sample *a = one, *b = other;

	return (a->bits > b->bits) - (a->bits < b->bits);
}

static size_t count_below(const struct search *search, enum sample_side side, uint64_t bits)
{
	size_t low = 0, high = search->count[side];

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (search->sorted[side][middle].bits < bits)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static size_t count_meeting(const struct search *search, enum sample_side side,
			    enum relation relation, uint64_t bits)
{
	size_t all = search->count[side], below = count_below(search, side, bits), set = 0;
	size_t up_to = bits == UINT64_MAX ? all : count_below(search, side, bits + 1);

	if (relation == RELATION_EQUAL)
		return up_to - below;
	if (relation == RELATION_AT_LEAST || relation == RELATION_AT_MOST)
		return relation == RELATION_AT_MOST ? up_to : all - below;
	for (size_t i = 0; i < all; i++)
		set += !!(search->sorted[side][i].bits & bits);
	return relation == RELATION_BIT_SET ? set : all - set;
}

/* Of two that hold of as many calls, the one that is tried first stays. */
static void try(struct search *search, enum relation relation, struct sample operand,
		size_t alternatives)
{
	size_t slow = count_meeting(search, SIDE_SLOW, relation, operand.bits);
	size_t others = count_meeting(search, SIDE_OTHERS, relation, operand.bits);
	double nr_slow = (double)search->count[SIDE_SLOW];
	double nr_others = (double)search->count[SIDE_OTHERS], share = (double)slow / nr_slow, draw;
	struct contrast *best = search->best;

	if (share < LEAST_SLOW_SHARE || (double)others / nr_others > share * MOST_OTHERS_RATIO)
		return;
	draw = chance_of_draw((double)slow, nr_slow, (double)(slow + others), nr_slow + nr_others);
	draw += log((double)alternatives);
	if (best->meeting[SIDE_SLOW] && draw >= best->chance)
		return;
	best->chance = draw;
	if (slow == best->meeting[SIDE_SLOW] && others == best->meeting[SIDE_OTHERS])
		return;
	best->relation = relation;
	best->operand = operand;
	best->meeting[SIDE_SLOW] = slow;
	best->meeting[SIDE_OTHERS] = others;
}

static bool begins_value(const struct search *search, enum sample_side side, size_t index)
{
	return !index || search->sorted[side][index].bits != search->sorted[side][index - 1].bits;
}

static void try_values(struct search *search, enum relation relation, size_t alternatives)
{
	for (size_t i = 0; i < search->count[SIDE_SLOW]; i++)
		if (begins_value(search, SIDE_SLOW, i))
			try(search, relation, search->sorted[SIDE_SLOW][i], alternatives);
}

static size_t count_values(const struct search *search)
{
	size_t count = 0;

	for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++)
		for (size_t i = 0; i < search->count[side]; i++)
			count += begins_value(search, side, i);
	return count;
}

static void try_bits(struct search *search)
{
	/* The top bit is a sign, which the bounds have tried. */
	for (uint64_t bit = 1; bit < 1ULL << 63; bit <<= 1) {
		try(search, RELATION_BIT_SET, (struct sample){ true, bit }, 2 * 63);
		try(search, RELATION_BIT_CLEAR, (struct sample){ true, bit }, 2 * 63);
	}
}

static struct sample most_frequent(const struct search *search, enum sample_side side)
{
	struct sample best = {};
	size_t most = 0;

	for (size_t i = 0, run = 0; i < search->count[side]; i++) {
		run = begins_value(search, side, i) ? 1 : run + 1;
		if (run > most) {
			most = run;
			best = search->sorted[side][i];
		}
	}
	return best;
}

static void find(struct search *search, const struct feature *feature)
{
	bool is_quantity = feature_is_quantity(feature);
	bool is_size = is_quantity && feature_is_size(feature);
	size_t values = count_values(search), bounds = 2 * MIN(search->count[SIDE_SLOW], values);

	if (!is_size)
		try_values(search, RELATION_EQUAL, values);
	if (is_quantity) {
		try_values(search, RELATION_AT_LEAST, bounds);
		try_values(search, RELATION_AT_MOST, bounds);
	}
	if (is_size)
		try_values(search, RELATION_EQUAL, values);
	/* Of any other number, a bit that the slow calls share is no reason. */
	if (is_quantity && !fnmatch("*@(flag|mode|mask|gfp|opf)*", feature->name, FNM_EXTMATCH))
		try_bits(search);
	for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++) {
		search->best->known[side] = search->count[side];
		search->best->usual[side] = is_quantity ?
						    search->sorted[side][search->count[side] / 2] :
						    most_frequent(search, side);
	}
}

bool contrast_find(const struct feature *feature, struct contrast *contrast)
{
	struct search search = { .best = contrast };

	*contrast = (struct contrast){};
	for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++) {
		search.sorted[side] = xcalloc(MOST_SAMPLES, sizeof(struct sample));
		for (size_t i = 0; i < MOST_SAMPLES; i++)
			if (feature->samples[side][i].known)
				search.sorted[side][search.count[side]++] =
					feature->samples[side][i];
		qsort(search.sorted[side], search.count[side], sizeof(struct sample), lowest_first);
	}
	if (search.count[SIDE_SLOW] && search.count[SIDE_OTHERS])
		find(&search, feature);
	for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++)
		free(search.sorted[side]);
	return contrast->meeting[SIDE_SLOW];
}
