// SPDX-License-Identifier: GPL-2.0
#include "export/subject.h"

#include "base/parse.h"

/* From the least interesting to the most. */
enum interest {
	INTEREST_NONE,
	INTEREST_IDLE,
	INTEREST_WAIT,
	INTEREST_WORK,
};

struct choice {
	const struct profile *profile;
	const struct recorded_function *function;
	enum interest interest;
	uint64_t duration;
	uint32_t depth;
};

/* A call's index is how many microseconds it has slept interruptibly. */
static void note_pause(void *context, const struct pause *pause)
{
	(void)context;
	if (pause->state != STATE_SLEEPING || pause->blocked)
		return;
	for (struct call *call = pause->call; call; call = call->parent)
		call->index += (pause->end - pause->start) / NSEC_PER_USEC;
}

static enum interest interest_of(const struct call *call)
{
	if (!call->thread->tid && !call->in_interrupt)
		return INTEREST_IDLE;
	return call->index > call->duration / NSEC_PER_USEC / 2 ? INTEREST_WAIT : INTEREST_WORK;
}

/* Of two that took as long, the outer is better. */
static bool is_better(const struct choice *one, const struct choice *other)
{
	if (one->interest != other->interest)
		return one->interest > other->interest;
	if (one->duration != other->duration)
		return one->duration > other->duration;
	return one->depth < other->depth;
}

static void judge_call(void *context, struct call *call)
{
	struct choice *best = context, choice;
	const struct profile *profile = best->profile;

	if ((best->interest == INTEREST_WORK && call->duration < best->duration) ||
	    call->ending != CALL_COMPLETE || call->id >= profile->nr_ids ||
	    !profile->by_id[call->id] || call->duration != profile->by_id[call->id]->latency.max)
		return;
	choice = (struct choice){ profile, call->function, interest_of(call), call->duration,
				  call->depth };
	if (is_better(&choice, best))
		*best = choice;
}

static bool has_complete_call(const struct profile *profile, uint32_t id)
{
	return id < profile->nr_ids && profile->by_id[id] && profile->by_id[id]->latency.count;
}

const struct recorded_function *choose_subject(const struct export_job *job,
					       const struct profile *profile)
{
	static const struct calls_ops ops = {
		.end = judge_call,
		.pause = note_pause,
		.any_order = true,
	};
	struct choice best = { profile };

	for (size_t i = 0; i < profile->nr_marks; i++) {
		const struct mark *mark = &profile->marks[i].mark;

		if (mark->kind == MARK_TRIGGER && has_complete_call(profile, mark->function->id))
			return mark->function;
	}
	calls_read(job->source, job->options, &ops, &best);
	return best.function;
}
