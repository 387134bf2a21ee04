// SPDX-License-Identifier: GPL-2.0
#include "summary/groups.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "calls/facts.h"

#define REST "(other)"

void grouping_add_keys(struct grouping *grouping, const char *list)
{
	char *copy = xstrdup(list), *rest = copy, *key;
	size_t before = grouping->nr_keys;

	while ((key = strsep(&rest, ", \t\r\n"))) {
		size_t next = grouping->nr_keys;

		if (!*key)
			continue;
		if (next == GROUPS_MAX_KEYS)
			die_usage("--by takes %d keys at most", GROUPS_MAX_KEYS);
		grouping->csv_keys[next] = xasprintf("by_%s", key);
		grouping->keys[grouping->nr_keys++] = grouping->csv_keys[next] + strlen("by_");
	}
	if (grouping->nr_keys == before)
		die_usage("--by takes a name, such as task, caller or that of an argument");
	free(copy);
}

void grouping_free(struct grouping *grouping)
{
	while (grouping->nr_keys)
		free(grouping->csv_keys[--grouping->nr_keys]);
}

static bool can_be_summed(const struct value_type *type)
{
	return !type || type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED ||
	       type->kind == TYPE_BOOL;
}

static void check_name(const struct recording *recording, const char *option, const char *name,
		       bool is_summed)
{
	struct nearest nearest = { name };
	const struct value_type *type = NULL;

	for (uint32_t id = 0; id < recording->nr_ids; id++) {
		const struct recorded_function *function = recording->functions[id];
		struct fact_name found = function ? fact_find(recording, function, name) :
						    (struct fact_name){};

		if (found.kind)
			type = fact_type(function, found);
		if (found.kind && (!is_summed || can_be_summed(type)))
			return;
		if (function)
			fact_offer_names(function, &nearest);
	}
	if (type)
		die("%s: %s has the type %s, which cannot be added up", option, name, type->name);
	if (!fact_is_general(name))
		die("%s: no %s was recorded of any function%s", option, name,
		    *nearest_suggestion(&nearest) ? nearest.suggestion :
						    "; record it with --args or --value");
}

void grouping_check(const struct grouping *grouping, const struct recording *recording)
{
	for (size_t i = 0; i < grouping->nr_keys; i++)
		check_name(recording, "--by", grouping->keys[i], false);
	if (grouping->sum)
		check_name(recording, "--sum", grouping->sum, true);
}

static struct fact fact_named(const struct groups *groups, const struct call *call,
			      const char *name)
{
	return fact_of(call, groups->recording, fact_find(groups->recording, call->function, name));
}

static FILE *open_text(char **text, size_t *size)
{
	FILE *out = open_memstream(text, size);

	if (!out)
		die("out of memory");
	return out;
}

static void close_text(FILE *out)
{
	if (fclose(out))
		die("out of memory");
}

static char *for_people(const struct value *value)
{
	size_t size;
	char *text;
	FILE *out;

	if (!value->captured)
		return NULL;
	if (value->string)
		return xasprintf("%.*s%s", (int)value->length, value->string,
				 value->cut ? "..." : "");
	out = open_text(&text, &size);
	value_print(out, value);
	close_text(out);
	return text;
}

/* A stack is an array, as in replay. */
static void print_json(FILE *out, const struct groups *groups, const struct call *call,
		       const char *key)
{
	struct fact_name name = fact_find(groups->recording, call->function, key);
	const char *callers[XTRACE_MAX_CALLERS];
	struct fact fact = {};
	size_t count;

	if (name.kind != FACT_STACK) {
		fact = fact_of(call, groups->recording, name);
		value_print_json(out, &fact.value);
		free(fact.text);
		return;
	}
	count = call_callers(call, groups->recording, callers);
	putc('[', out);
	for (size_t i = 0; i < count; i++) {
		fputs(i ? ", " : "", out);
		text_print_json(out, callers[i]);
	}
	putc(']', out);
}

/* The function's id, and then the JSON. Without @call, it is that of the rest. */
static char *key_of(const struct groups *groups, uint32_t id, const struct call *call)
{
	const struct grouping *grouping = groups->grouping;
	size_t size;
	char *key;
	FILE *out = open_text(&key, &size);

	fprintf(out, "%u%s{", id, call ? "" : REST);
	for (size_t i = 0; i < grouping->nr_keys; i++) {
		fputs(i ? ", " : "", out);
		text_print_json(out, grouping->keys[i]);
		fputs(": ", out);
		if (call)
			print_json(out, groups, call, grouping->keys[i]);
		else
			text_print_json(out, REST);
	}
	putc('}', out);
	close_text(out);
	return key;
}

/* It takes @key over. */
static struct group *new_group(char *key)
{
	struct group *group = aligned_alloc(_Alignof(struct group), sizeof(*group));

	if (!group)
		die("out of memory");
	*group = (struct group){ .json = strchr(key, '{'), .key = key };
	return group;
}

static void free_texts(struct group *group)
{
	for (size_t i = 0; i < GROUPS_MAX_KEYS; i++)
		free(group->texts[i]);
	free(group->key);
}

struct group *group_copy(const struct group *group)
{
	struct group *copy = new_group(xstrdup(group->key));

	copy->sum = group->sum;
	for (size_t i = 0; i < GROUPS_MAX_KEYS; i++)
		copy->texts[i] = group->texts[i] ? xstrdup(group->texts[i]) : NULL;
	return copy;
}

void group_free_copy(struct group *copy)
{
	if (copy)
		free_texts(copy);
	free(copy);
}

static struct group *add_group(struct groups *groups, char *key, const struct call *call,
			       bool is_rest)
{
	struct group *group = new_group(key);

	group->row.function = call->function;
	for (size_t i = 0; i < groups->grouping->nr_keys; i++) {
		struct fact fact = fact_named(groups, call, groups->grouping->keys[i]);

		group->texts[i] = is_rest ? xstrdup(REST) : for_people(&fact.value);
		free(fact.text);
	}
	HASH_ADD_KEYPTR(hh, groups->by_key, key, strlen(key), group);
	*ARRAY_APPEND(groups->profile->rows, groups->profile->nr_rows) = &group->row;
	return group;
}

static void forget(struct groups *groups, struct group *group)
{
	assert(groups->by_key);
	HASH_DEL(groups->by_key, group);
	free_texts(group);
}

static uint64_t weight(const struct groups *groups, const struct profile_row *row)
{
	int64_t sum = group_of(row)->sum;

	return groups->grouping->sum ? (sum < 0 ? -(uint64_t)sum : (uint64_t)sum) :
				       split_sum(&row->total);
}

static int heaviest_first(const void *one, const void *other, void *groups)
{
	uint64_t a = weight(groups, *(struct profile_row *const *)one);
	uint64_t b = weight(groups, *(struct profile_row *const *)other);

	return (a < b) - (a > b);
}

/* What goes is counted again in the second pass. */
static void prune(struct groups *groups)
{
	struct profile *profile = groups->profile;

	qsort_r(profile->rows, profile->nr_rows, sizeof(void *), heaviest_first, groups);
	while (profile->nr_rows > GROUPS_MAX_ROWS / 2) {
		struct profile_row *row = profile->rows[--profile->nr_rows];

		forget(groups, (struct group *)row);
		histogram_clear(&row->latency);
		free(row);
	}
	groups->pruned = true;
}

static struct group *find_group(struct groups *groups, const struct call *call, bool is_rest)
{
	char *key = key_of(groups, call->id, is_rest ? NULL : call);
	bool is_full = groups->profile->nr_rows >= GROUPS_MAX_ROWS && groups->grouping->nr_keys;
	struct group *group;

	HASH_FIND(hh, groups->by_key, key, strlen(key), group);
	if (!group && is_full && groups->prunes)
		prune(groups);
	if (!group && (is_rest || groups->prunes || !(is_full || groups->pruned)))
		return add_group(groups, key, call, is_rest);
	free(key);
	return group ?: find_group(groups, call, true);
}

static void on_end(void *context, struct call *call)
{
	struct groups *groups = context;
	struct group *group = find_group(groups, call, false);
	struct fact fact;

	profile_row_add(&group->row, call);
	if (!groups->grouping->sum || call->ending != CALL_COMPLETE)
		return;
	fact = fact_named(groups, call, groups->grouping->sum);
	if (fact.value.captured && can_be_summed(fact.value.type))
		group->sum = (int64_t)((uint64_t)group->sum + fact.value.bits);
	free(fact.text);
}

static void on_mark(void *context, const struct mark *mark)
{
	const struct groups *groups = context;

	if (groups->prunes || !groups->pruned)
		profile_add_mark(groups->profile, mark);
}

const struct calls_ops groups_ops = { .end = on_end, .mark = on_mark, .any_order = true };

void groups_read(struct groups *groups, struct source *source, const struct calls_options *options)
{
	groups->prunes = true;
	calls_read(source, options, &groups_ops, groups);
	if (!groups->pruned)
		return;
	prune(groups);
	for (struct group *group = groups->by_key; group; group = group->hh.next) {
		histogram_clear(&group->row.latency);
		group->row = (struct profile_row){ .function = group->row.function };
		group->sum = 0;
	}
	groups->prunes = false;
	calls_read(source, options, &groups_ops, groups);
	note("there are more than %d keys, so all but the heaviest %d share a row " REST,
	     GROUPS_MAX_ROWS, GROUPS_MAX_ROWS / 2);
}

void groups_clear(struct groups *groups)
{
	while (groups->by_key)
		forget(groups, groups->by_key);
	groups->pruned = false;
}
