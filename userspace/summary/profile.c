// SPDX-License-Identifier: GPL-2.0
#include "summary/profile.h"

#include "base/memory.h"

static __attribute__((noinline)) struct profile_row *add_row(
	struct profile *profile, const struct recorded_function *function)
{
	struct profile_row *row = aligned_alloc(_Alignof(struct profile_row), sizeof(*row));

	if (!row)
		die("out of memory");
	*row = (struct profile_row){ .function = function };
	*ARRAY_APPEND(profile->rows, profile->nr_rows) = row;
	profile->by_id = id_table_reach(profile->by_id, &profile->nr_ids, function->id,
					sizeof(void *));
	profile->by_id[function->id] = row;
	return row;
}

void profile_add(struct profile *profile, const struct call *call)
{
	uint32_t id = call->id;
	struct profile_row *row = id < profile->nr_ids ? profile->by_id[id] : NULL;

	if (!row)
		row = add_row(profile, call->function);
	if (call->ending != CALL_COMPLETE) {
		row->incomplete++;
		return;
	}
	row->self += call->self;
	split_add(&row->total, &call->outermost);
	histogram_add(&row->latency, call->duration);
}

void profile_add_mark(struct profile *profile, const struct mark *mark)
{
	struct profile_mark *kept;

	if (mark->kind != MARK_TRIGGER &&
	    (mark->kind != MARK_OFF || mark->detail != XTRACE_OFF_BUDGET))
		return;
	kept = ARRAY_APPEND(profile->marks, profile->nr_marks);
	kept->mark = *mark;
	kept->mark.thread = NULL;
	kept->mark.call = NULL;
	if (mark->thread)
		kept->thread = *mark->thread;
}

void profile_clear(struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_rows; i++) {
		histogram_clear(&profile->rows[i]->latency);
		free(profile->rows[i]);
	}
	free(profile->rows);
	free(profile->by_id);
	free(profile->marks);
	*profile = (struct profile){};
}

static void on_end(void *profile, struct call *call)
{
	profile_add(profile, call);
}

static void on_mark(void *profile, const struct mark *mark)
{
	profile_add_mark(profile, mark);
}

const struct calls_ops profile_ops = { .end = on_end, .mark = on_mark, .any_order = true };
