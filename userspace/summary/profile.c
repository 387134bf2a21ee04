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

static inline struct profile_row *row_of(struct profile *profile, uint32_t id,
					 const struct recorded_function *function)
{
	return (id < profile->nr_ids ? profile->by_id[id] : NULL) ?: add_row(profile, function);
}

void profile_add(struct profile *profile, const struct call *call)
{
	profile_row_add(row_of(profile, call->id, call->function), call);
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

static void *fork_profile(const void *profile)
{
	(void)profile;
	return xcalloc(1, sizeof(struct profile));
}

static void join_profile(void *context, void *later)
{
	struct profile *profile = context;
	const struct profile *part = later;

	for (size_t i = 0; i < part->nr_rows; i++) {
		const struct profile_row *more = part->rows[i];
		struct profile_row *row = row_of(profile, more->function->id, more->function);

		split_add(&row->total, &more->total);
		row->self += more->self;
		row->incomplete += more->incomplete;
		histogram_merge(&row->latency, &more->latency);
	}
	for (size_t i = 0; i < part->nr_marks; i++)
		*ARRAY_APPEND(profile->marks, profile->nr_marks) = part->marks[i];
}

static void release_profile(void *part)
{
	profile_clear(part);
	free(part);
}

const struct calls_ops profile_ops = {
	.end = on_end,
	.mark = on_mark,
	.any_order = true,
	.fork = fork_profile,
	.join = join_profile,
	.release = release_profile,
};
