// SPDX-License-Identifier: GPL-2.0
/* Finds which function of one recording is which of the other. */
#include <string.h>

#include "base/memory.h"
#include "view/diff/diff.h"

/* Some of one side's tallies, in the order of by_place(). */
struct tallies {
	struct tally *items;
	size_t count;
};

struct tallies_by_id {
	struct tallies all;
	uint32_t *places; /* by id: 1 + the index in @all, or 0 */
	uint32_t nr_ids;
};

size_t diff_name_length(const char *name)
{
	return *name ? 1 + strcspn(name + 1, ".") : 0;
}

static int by_name(const void *one, const void *other)
{
	const char *a = ((const struct tally *)one)->function->name;
	const char *b = ((const struct tally *)other)->function->name;
	size_t a_length = diff_name_length(a), b_length = diff_name_length(b);

	return memcmp(a, b, MIN(a_length, b_length)) ?:
						       (a_length > b_length) - (a_length < b_length);
}

static int by_place(const void *one, const void *other)
{
	const struct recorded_function *a = ((const struct tally *)one)->function;
	const struct recorded_function *b = ((const struct tally *)other)->function;
	int order = by_name(one, other) ?: strcmp(a->module, b->module);

	return order ?: (a->offset > b->offset) - (a->offset < b->offset);
}

static void count_call(void *context, struct call *call)
{
	struct tallies_by_id *table = context;
	struct tally *tally;

	if (call->ending != CALL_COMPLETE)
		return;
	table->places = id_table_reach(table->places, &table->nr_ids, call->id, sizeof(uint32_t));
	if (!table->places[call->id]) {
		ARRAY_APPEND(table->all.items, table->all.count)->function = call->function;
		table->places[call->id] = table->all.count;
	}
	tally = &table->all.items[table->places[call->id] - 1];
	histogram_add(&tally->latency, call->duration);
	tally->total += split_sum(&call->outermost);
	tally->self += call->self;
	tally->self_squares += (double)call->self * (double)call->self;
}

static struct tallies read_tallies(struct source *source, const struct calls_options *options)
{
	static const struct calls_ops ops = { .end = count_call };
	struct tallies_by_id table = { .all.items = xcalloc(1, sizeof(struct tally)) };

	calls_read(source, options, &ops, &table);
	free(table.places);
	qsort(table.all.items, table.all.count, sizeof(struct tally), by_place);
	return table.all;
}

static struct tallies take(struct tallies *rest, size_t count)
{
	struct tallies taken = { rest->items, count };

	rest->items += count;
	rest->count -= count;
	return taken;
}

/* Takes from the front of each side all that are level with the first of either. */
static bool take_next(struct tallies rest[NR_SIDES], struct tallies taken[NR_SIDES],
		      int (*compare)(const void *, const void *))
{
	const struct tally *first = rest[rest[OLD].count ? OLD : NEW].items;

	if (!rest[OLD].count && !rest[NEW].count)
		return false;
	if (rest[NEW].count && compare(rest[NEW].items, first) < 0)
		first = rest[NEW].items;
	for (enum side side = OLD; side < NR_SIDES; side++) {
		size_t count = 0;

		while (count < rest[side].count && !compare(&rest[side].items[count], first))
			count++;
		taken[side] = take(&rest[side], count);
	}
	return true;
}

static bool is_part(const struct tally *tally)
{
	return strstr(tally->function->name, ".part.");
}

/* A part that the compiler has split off runs inside its parent's call, and is no call more. */
static struct tally combine(struct tallies tallies)
{
	struct tally sum = { .nr_functions = tallies.count };
	bool only_parts = true;

	for (size_t i = 0; i < tallies.count; i++)
		only_parts &= is_part(&tallies.items[i]);
	for (size_t i = 0; i < tallies.count; i++) {
		struct tally *tally = &tallies.items[i];

		sum.self += tally->self;
		sum.self_squares += tally->self_squares;
		if (only_parts || !is_part(tally)) {
			sum.function = sum.function ?: tally->function;
			sum.total += tally->total;
			histogram_merge(&sum.latency, &tally->latency);
		}
		histogram_clear(&tally->latency);
	}
	return sum;
}

static void add_change(struct diff *diff, const struct tallies sides[NR_SIDES], bool has_namesake)
{
	*ARRAY_APPEND(diff->changes, diff->nr_changes) = (struct change){
		.tallies = { combine(sides[OLD]), combine(sides[NEW]) },
		.has_namesake = has_namesake,
	};
}

/* Clones of one function differ in their suffixes. Two functions of one name need not. */
static bool has_namesakes(struct tallies tallies)
{
	for (size_t i = 0; i < tallies.count; i++)
		for (size_t j = 0; j < i; j++)
			if (!strcmp(tallies.items[i].function->name,
				    tallies.items[j].function->name))
				return true;
	return false;
}

static bool share_a_place(const struct tallies sides[NR_SIDES])
{
	for (size_t i = 0; i < sides[OLD].count; i++)
		if (bsearch(&sides[OLD].items[i], sides[NEW].items, sides[NEW].count,
			    sizeof(struct tally), by_place))
			return true;
	return false;
}

/*
 * Namesakes are told apart by their place if the build is the same, and else by their
 * order, which is that of the kernel's makefiles. If some are missing, order would mislead.
 */
static void match_name(struct diff *diff, struct tallies sides[NR_SIDES])
{
	bool namesakes = has_namesakes(sides[OLD]) || has_namesakes(sides[NEW]);
	struct tallies pair[NR_SIDES];

	if (namesakes && (share_a_place(sides) || !sides[OLD].count || !sides[NEW].count)) {
		while (take_next(sides, pair, by_place))
			add_change(diff, pair, true);
	} else if (namesakes && sides[OLD].count == sides[NEW].count) {
		while (sides[OLD].count) {
			pair[OLD] = take(&sides[OLD], 1);
			pair[NEW] = take(&sides[NEW], 1);
			add_change(diff, pair, true);
		}
	} else {
		add_change(diff, sides, false);
	}
}

static int largest_first(const void *one, const void *other)
{
	const struct change *a = one, *b = other;
	int64_t a_size = llabs(change_in_self(a)), b_size = llabs(change_in_self(b));

	if (a_size != b_size)
		return a_size < b_size ? 1 : -1;
	return by_place(change_tally(a), change_tally(b));
}

void diff_read(struct diff *diff, struct source *const sources[NR_SIDES],
	       const struct calls_options *const options[NR_SIDES])
{
	struct tallies all[NR_SIDES], rest[NR_SIDES], named[NR_SIDES];

	*diff = (struct diff){};
	for (enum side side = OLD; side < NR_SIDES; side++) {
		diff->recordings[side] = sources[side]->recording;
		all[side] = rest[side] = read_tallies(sources[side], options[side]);
	}
	while (take_next(rest, named, by_name))
		match_name(diff, named);
	if (diff->nr_changes)
		qsort(diff->changes, diff->nr_changes, sizeof(struct change), largest_first);
	free(all[OLD].items);
	free(all[NEW].items);
}

void diff_clear(struct diff *diff)
{
	for (size_t i = 0; i < diff->nr_changes; i++)
		for (enum side side = OLD; side < NR_SIDES; side++)
			histogram_clear(&diff->changes[i].tallies[side].latency);
	free(diff->changes);
}
