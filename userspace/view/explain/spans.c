// SPDX-License-Identifier: GPL-2.0
#include "view/explain/spans.h"

#include "base/hash.h"
#include "base/memory.h"

/* With these, memory stays below about 50 MB. What does not fit is not known. */
#define MOST_SPANS (1U << 19)
#define MOST_PATHS 65536
#define LONGEST_PATH 128

struct known_path {
	UT_hash_handle hh;
	struct path path;
	const struct recorded_function *functions[];
};

static struct span *place_of(const struct spans *spans, span_number number)
{
	return &spans->ring[number & (spans->capacity - 1)];
}

static void grow(struct spans *spans)
{
	const struct spans old = *spans;

	spans->capacity = MAX(2 * old.capacity, 256);
	spans->ring = xreallocarray(old.ring, spans->capacity, sizeof(*spans->ring));
	spans->oldest = MAX(old.oldest, 1);
	for (span_number number = spans->oldest; number <= old.newest; number++)
		if (number & old.capacity)
			*place_of(spans, number) = spans->ring[number & (old.capacity - 1)];
}

span_number spans_add(struct spans *spans, const struct span *span)
{
	bool full = spans->newest - spans->oldest + 1 >= spans->capacity;

	if (!spans->capacity || (full && spans->capacity < MOST_SPANS &&
				 place_of(spans, spans->oldest)->end + spans->reach >= span->end))
		grow(spans);
	else if (full)
		spans->oldest++;
	*place_of(spans, ++spans->newest) = *span;
	return spans->newest;
}

const struct span *spans_find(const struct spans *spans, span_number number)
{
	return number && number >= spans->oldest ? place_of(spans, number) : NULL;
}

const struct path *spans_path(struct spans *spans, const struct turn *turn, bool in_interrupt,
			      uint64_t since)
{
	const struct recorded_function *functions[LONGEST_PATH];
	size_t length = turn_path(turn, in_interrupt, since, functions, LONGEST_PATH);
	size_t size = length * sizeof(*functions);
	struct known_path *known;

	if (!length)
		return NULL;
	for (size_t i = 0; i < length / 2; i++) {
		const struct recorded_function *inner = functions[i];

		functions[i] = functions[length - 1 - i];
		functions[length - 1 - i] = inner;
	}
	HASH_FIND(hh, spans->paths, functions, size, known);
	if (!known && HASH_COUNT(spans->paths) < MOST_PATHS) {
		known = xmalloc(sizeof(*known) + size);
		known->path = (struct path){ memcpy(known->functions, functions, size), length };
		HASH_ADD_KEYPTR(hh, spans->paths, known->functions, size, known);
	}
	return known ? &known->path : NULL;
}

void spans_free(struct spans *spans)
{
	HASH_FREE_ALL(spans->paths);
	free(spans->ring);
}
