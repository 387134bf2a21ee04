// SPDX-License-Identifier: GPL-2.0
#include "view/errors/findings.h"

#include <string.h>

#include "base/memory.h"

/* A formatted message can differ each time. */
#define MAX_MESSAGES 4096

struct message {
	UT_hash_handle hh;
	char text[];
};

const struct place *findings_place(struct findings *findings, const struct place *caller,
				   const struct recorded_function *function)
{
	struct place_key key;
	struct place *place;

	memset(&key, 0, sizeof(key));
	key.function = function;
	key.caller = caller;
	HASH_FIND(hh, findings->places, &key, sizeof(key), place);
	if (!place) {
		place = xcalloc(1, sizeof(*place));
		place->key = key;
		HASH_ADD(hh, findings->places, key, sizeof(key), place);
	}
	return place;
}

const char *findings_message(struct findings *findings, const char *text, size_t length)
{
	struct message *message;

	HASH_FIND(hh, findings->messages, text, length, message);
	if (message)
		return message->text;
	if (HASH_COUNT(findings->messages) == MAX_MESSAGES)
		return NULL;
	message = xcalloc(1, sizeof(*message) + length + 1);
	memcpy(message->text, text, length);
	HASH_ADD_KEYPTR(hh, findings->messages, message->text, length, message);
	return message->text;
}

_Static_assert(sizeof(struct course) == 2 * sizeof(int) + 4 * sizeof(void *),
	       "a key of a hash table must have no padding");

struct finding *findings_count(struct findings *findings, const struct course *course,
			       const struct thread *thread, uint64_t start)
{
	struct finding *finding;

	HASH_FIND(hh, findings->rows, course, sizeof(*course), finding);
	if (!finding) {
		finding = xcalloc(1, sizeof(*finding));
		finding->course = *course;
		HASH_ADD(hh, findings->rows, course, sizeof(*course), finding);
	}
	if (!finding->count++ || start < finding->start) {
		finding->start = start;
		finding->thread = *thread;
	}
	return finding;
}

static int greater_first(uint64_t a, uint64_t b)
{
	return (a < b) - (a > b);
}

/* A shell fails when its child does, but only the child says why. */
static unsigned int blame(const struct testimony *testimony)
{
	if (!testimony || testimony->status <= 0)
		return 0;
	return testimony->sighting.reported ? 2 : 1;
}

static int most_telling_first(const struct testimony *a, const struct testimony *b)
{
	if (blame(a) != blame(b))
		return greater_first(blame(a), blame(b));
	if (a->sighting.weight != b->sighting.weight)
		return greater_first(a->sighting.weight, b->sighting.weight);
	if (a->sighting.reported != b->sighting.reported)
		return greater_first(a->sighting.reported, b->sighting.reported);
	return greater_first(a->sighting.time, b->sighting.time);
}

void findings_testify(const struct testimony *testimony)
{
	struct finding *finding = testimony->sighting.finding;

	if (!finding->last)
		finding->last = xmemdup(testimony, sizeof(*testimony));
	else if (most_telling_first(testimony, finding->last) < 0)
		*finding->last = *testimony;
}

bool finding_is_blamed(const struct finding *finding)
{
	return blame(finding->last);
}

bool finding_is_routine(const struct finding *finding)
{
	return !blame(finding->last) && finding->weight < WEIGHT_SERIOUS;
}

static enum weight weight_of(const struct finding *finding)
{
	return blame(finding->last) ? finding->last->sighting.weight : finding->weight;
}

static int likeliest_first(const struct finding *a, const struct finding *b)
{
	if (course_is_unseen(&a->course) != course_is_unseen(&b->course))
		return course_is_unseen(&a->course) ? 1 : -1;
	if (blame(a->last) != blame(b->last))
		return greater_first(blame(a->last), blame(b->last));
	if (weight_of(a) != weight_of(b))
		return greater_first(weight_of(a), weight_of(b));
	if (a->last && b->last)
		return most_telling_first(a->last, b->last);
	if (a->last || b->last)
		return a->last ? -1 : 1;
	if (a->count != b->count)
		return greater_first(a->count, b->count);
	return greater_first(b->start, a->start);
}

void findings_rank(struct findings *findings)
{
	HASH_SORT(findings->rows, likeliest_first);
}

void findings_free(struct findings *findings)
{
	for (struct finding *finding = findings->rows; finding; finding = finding->hh.next)
		free(finding->last);
	HASH_FREE_ALL(findings->rows);
	HASH_FREE_ALL(findings->places);
	HASH_FREE_ALL(findings->messages);
}
