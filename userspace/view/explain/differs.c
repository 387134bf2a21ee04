// SPDX-License-Identifier: GPL-2.0
/* Puts in words what sets the slow calls apart, unless chance would explain it. */
#include "view/explain/differs.h"

#include <inttypes.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/text.h"
#include "view/explain/contrast.h"
#include "view/label.h"

/* Of saying anything about calls that differ in nothing; for values, and again for callees. */
#define MOST_CHANCE 0.001
#define MOST_CALLEES 3

static char *size_text(uint64_t bytes)
{
	static const char *const units[] = { "", " KiB", " MiB", " GiB" };
	size_t unit = 0;

	for (; bytes && bytes % 1024 == 0 && unit + 1 < ARRAY_SIZE(units); unit++)
		bytes /= 1024;
	return xasprintf("%" PRIu64 "%s", bytes, units[unit]);
}

static char *sample_text(const struct feature *feature, struct sample sample)
{
	uint64_t bits = feature_bits(feature, sample.bits);
	bool is_address = feature_is_address(feature);

	if (sample.text)
		return xasprintf(is_address ? "\"%s\"" : "%s", sample.text);
	if (is_address)
		return xasprintf("%#" PRIx64, bits);
	if (feature->kind != TYPE_UNSIGNED && (int64_t)bits < 0)
		return xasprintf("%" PRId64, (int64_t)bits);
	return feature_is_size(feature) ? size_text(bits) : xasprintf("%" PRIu64, bits);
}

static json_t *sample_json(const struct feature *feature, struct sample sample)
{
	uint64_t bits = feature_bits(feature, sample.bits);
	char hex[24];

	if (sample.text)
		return json_text(sample.text);
	if (!feature_is_address(feature) && (feature->kind != TYPE_UNSIGNED || bits <= INT64_MAX))
		return json_integer((json_int_t)bits);
	snprintf(hex, sizeof(hex), "0x%" PRIx64, bits);
	return json_string(hex);
}

static char *condition_text(const struct feature *feature, const struct contrast *contrast)
{
	static const char *const signs[] = {
		[RELATION_EQUAL] = "==", [RELATION_AT_LEAST] = ">=", [RELATION_AT_MOST] = "<="
	};
	char *operand, *text;

	if (contrast->relation == RELATION_BIT_SET)
		return xasprintf("%s & %#" PRIx64, feature->name, contrast->operand.bits);
	if (contrast->relation == RELATION_BIT_CLEAR)
		return xasprintf("!(%s & %#" PRIx64 ")", feature->name, contrast->operand.bits);
	operand = sample_text(feature, contrast->operand);
	text = xasprintf("%s %s %s", feature->name, signs[contrast->relation], operand);
	free(operand);
	return text;
}

/* A sample is said to be one. Nothing but none is 0%. */
static struct formatted share_text(size_t part, size_t whole, bool sampled)
{
	double percent = 100.0 * (double)part / (double)whole;
	struct formatted share;

	if (!part && !sampled)
		snprintf(share.text, sizeof(share.text), "none");
	else if (percent < 1)
		snprintf(share.text, sizeof(share.text), "under 1%%");
	else
		snprintf(share.text, sizeof(share.text), "%s%.0f%%", sampled ? "about " : "",
			 percent);
	return share;
}

static char *slow_calls_text(const struct samples *samples, const struct contrast *contrast)
{
	size_t meeting = contrast->meeting[SIDE_SLOW], known = contrast->known[SIDE_SLOW];
	uint64_t calls = samples->calls[SIDE_SLOW];

	if (calls > MOST_SAMPLES)
		return xasprintf("%s of the slow calls", share_text(meeting, known, true).text);
	if (meeting < calls)
		return xasprintf("%zu of the %" PRIu64 " slow calls", meeting, calls);
	return calls == 1 ? xstrdup("the slow call") : xasprintf("all %zu slow calls", meeting);
}

static void add_feature(struct explanation *explanation, const struct feature *feature)
{
	const struct samples *samples = &explanation->samples;
	struct difference *difference;
	struct contrast contrast;
	char *who, *condition;

	if (!contrast_find(feature, &contrast) ||
	    contrast.chance + log((double)samples->nr_features) > log(MOST_CHANCE))
		return;
	who = slow_calls_text(samples, &contrast);
	condition = condition_text(feature, &contrast);
	difference = ARRAY_APPEND(explanation->differences, explanation->nr_differences);
	*difference = (struct difference){
		.name = feature->name,
		.slow = sample_json(feature, contrast.usual[SIDE_SLOW]),
		.typical = sample_json(feature, contrast.usual[SIDE_OTHERS]),
		.text = xasprintf("%s had %s; %s of the others", who, condition,
				  share_text(contrast.meeting[SIDE_OTHERS],
					     contrast.known[SIDE_OTHERS],
					     samples->calls[SIDE_OTHERS] > MOST_SAMPLES)
					  .text),
		/* An address tells a reader least. */
		.rank = feature_is_address(feature) && !contrast.operand.text ? 0 : contrast.chance,
	};
	free(condition);
	free(who);
}

static uint64_t callers_of(const struct call_group *group, uint32_t id)
{
	return id < group->nr_ids ? group->callees[id].callers : 0;
}

static bool is_listed(const struct explanation *explanation, const char *name)
{
	for (size_t i = 0; i < explanation->nr_differences; i++)
		if (explanation->differences[i].name == name)
			return true;
	return false;
}

/* What a missing callee calls is missing with it. Returns how many more may be added. */
static int add_callees(struct explanation *explanation, const struct tree_node *parent, int room)
{
	const struct recording *recording = explanation->question->source->recording;
	uint64_t typical = explanation->typical.calls, slow = explanation->slow.calls;

	for (const struct tree_node *node = parent->child; node && room; node = node->sibling) {
		const struct recorded_function *function = node->function;

		if (!parent->function || callers_of(&explanation->slow, function->id)) {
			room = add_callees(explanation, node, room);
			continue;
		}
		if (callers_of(&explanation->typical, function->id) != typical ||
		    is_listed(explanation, function->name))
			continue;
		*ARRAY_APPEND(explanation->differences,
			      explanation->nr_differences) = (struct difference){
			.name = function->name,
			.is_callee = true,
			.slow = json_integer(0),
			.typical = json_integer((json_int_t)typical),
			.text = xasprintf("every typical call called %s; %s",
					  function_name(recording, function),
					  slow == 1 ? "the slow one did not" : "no slow one did"),
			.rank = -1,
		};
		room--;
	}
	return room;
}

/* A callee that is not in the recording may yet have been called. */
static bool callees_can_tell(const struct explanation *explanation)
{
	double typical = (double)explanation->typical.calls, slow = (double)explanation->slow.calls;
	double candidates = 1;

	for (uint32_t id = 0; id < explanation->typical.nr_ids; id++)
		candidates += callers_of(&explanation->typical, id) == explanation->typical.calls &&
			      callers_of(&explanation->slow, id) < explanation->slow.calls;
	return !explanation->slow.tree.root.total.ns[STATE_UNKNOWN] &&
	       !explanation->question->options->min_time && !explanation->functions_changed &&
	       chance_of_draw(slow, slow, slow, slow + typical) + log(candidates) <
		       log(MOST_CHANCE);
}

static int most_telling_first(const void *one, const void *other)
{
	const struct difference *a = one, *b = other;

	return (a->rank > b->rank) - (a->rank < b->rank) ?: strcmp(a->name, b->name);
}

void differences_find(struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->samples.nr_features; i++)
		add_feature(explanation, &explanation->samples.features[i]);
	if (explanation->typical.calls && callees_can_tell(explanation))
		add_callees(explanation, &explanation->typical.tree.root, MOST_CALLEES);
	if (explanation->nr_differences)
		qsort(explanation->differences, explanation->nr_differences,
		      sizeof(*explanation->differences), most_telling_first);
}
