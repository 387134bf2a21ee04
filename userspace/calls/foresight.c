// SPDX-License-Identifier: GPL-2.0
/*
 * Tells how a call will end as it begins, without holding the recording in memory.
 *
 * A second pass, the lookahead, runs LEAD calls ahead, and queues each call's outcome. The few
 * calls that last longer than that are gathered by a third pass, which goes only as far as it must.
 */
#include "calls/foresight.h"

#include "base/memory.h"
#include "calls/pass.h"

#define LEAD (1U << 17) /* calls */

struct outcome {
	enum call_ending ending;
	bool has_children;
	uint64_t end, self;
	struct split time;
	struct capture *result;
};

/* Of a call that met a trigger, or outlasts the lead. */
struct special {
	uint64_t serial;
	bool triggered;
	struct outcome outcome;
	UT_hash_handle hh;
};

/* A pass over the source, which either fills the queue or gathers the long calls. */
struct lookahead {
	struct foresight *foresight;
	uint64_t begun;
	bool gathering;
};

struct foresight {
	struct source *source;
	const struct calls_options *options;
	struct calls_options lookahead_options, gatherer_options;
	struct lookahead lookahead, gatherer;
	struct calls *ahead, *far_ahead;

	struct outcome *queue; /* a ring, of the calls from @told up to lookahead.begun */
	size_t capacity;
	uint64_t told;
	struct special *specials;
	bool has_triggers;
};

static struct outcome *queued(const struct foresight *foresight, uint64_t number)
{
	return &foresight->queue[number & (foresight->capacity - 1)];
}

static void grow_queue(struct foresight *foresight)
{
	const struct foresight old = *foresight;

	foresight->capacity = MAX(2 * old.capacity, 256);
	foresight->queue = xcalloc(foresight->capacity, sizeof(*foresight->queue));
	for (uint64_t number = old.told; number < old.told + old.capacity; number++)
		*queued(foresight, number) = *queued(&old, number);
	free(old.queue);
}

static struct special *find_special(const struct foresight *foresight, uint64_t serial)
{
	struct special *special;

	HASH_FIND(hh, foresight->specials, &serial, sizeof(serial), special);
	return special;
}

static struct special *make_special(struct foresight *foresight, uint64_t serial)
{
	struct special *special = find_special(foresight, serial);

	if (!special) {
		special = xcalloc(1, sizeof(*special));
		special->serial = serial;
		HASH_ADD(hh, foresight->specials, serial, sizeof(serial), special);
	}
	return special;
}

static void lookahead_begin(void *context, struct call *call)
{
	struct lookahead *lookahead = context;
	struct foresight *foresight = lookahead->foresight;

	if (!lookahead->gathering && lookahead->begun - foresight->told == foresight->capacity)
		grow_queue(foresight);
	open_call_of(call)->number = lookahead->begun++;
	call->has_children = false;
}

static inline bool will_show(const struct call *call, const struct calls_options *options)
{
	return !call_is_too_short(call, options) &&
	       (!options->keeps || options->keeps(options->keeps_context, call));
}

static void lookahead_end(void *context, struct call *call)
{
	const struct lookahead *lookahead = context;
	struct foresight *foresight = lookahead->foresight;
	uint64_t number = open_call_of(call)->number;
	const struct capture *result = call->result;
	struct outcome *outcome;

	if (call->parent && (call->has_children || will_show(call, foresight->options)))
		call->parent->has_children = true;
	if (lookahead->gathering ? lookahead->begun - number <= LEAD : number < foresight->told)
		return;
	outcome = lookahead->gathering ? &make_special(foresight, call->serial)->outcome :
					 queued(foresight, number);
	outcome->ending = call->ending;
	outcome->has_children = call->has_children;
	outcome->end = call->end;
	outcome->self = call->self;
	split_copy(&outcome->time, &call->time);
	outcome->result = result ? xmemdup(result, capture_size(result->nr_slots)) : NULL;
}

static void lookahead_pause(void *context, const struct pause *pause)
{
	const struct lookahead *lookahead = context;

	if (pause->call && pause->end - pause->start >= lookahead->foresight->options->min_time)
		pause->call->has_children = true;
}

static void lookahead_mark(void *context, const struct mark *mark)
{
	const struct lookahead *lookahead = context;

	if (mark->call)
		mark->call->has_children = true;
	if (mark->kind == MARK_TRIGGER && mark->has_call) {
		make_special(lookahead->foresight, mark->call_serial)->triggered = true;
		lookahead->foresight->has_triggers = true;
	}
}

static const struct calls_ops lookahead_ops = {
	.begin = lookahead_begin,
	.end = lookahead_end,
	.pause = lookahead_pause,
	.mark = lookahead_mark,
};

static struct calls *open_pass(struct lookahead *lookahead, const struct calls_options *options)
{
	struct calls *pass = pass_open(lookahead->foresight->source, options, &lookahead_ops,
				       lookahead);

	pass_start(pass);
	return pass;
}

static void close_pass(struct calls *pass)
{
	pass_finish(pass);
	pass_free(pass);
}

/* Returns NULL only if the file changes while it is being read. */
static struct special *find_long_call(struct foresight *foresight, uint64_t serial)
{
	struct special *special;
	bool more = true;

	if (!foresight->far_ahead)
		foresight->far_ahead = open_pass(&foresight->gatherer,
						 &foresight->gatherer_options);
	for (; more; more = pass_step(foresight->far_ahead)) {
		special = find_special(foresight, serial);
		if (special && special->outcome.ending != CALL_OPEN) {
			/* The TRIGGER that it may have met comes just after its end. */
			pass_step(foresight->far_ahead);
			return special;
		}
	}
	return NULL;
}

struct foresight *foresight_open(struct source *source, const struct calls_options *options)
{
	struct foresight *foresight = xcalloc(1, sizeof(*foresight));

	foresight->source = source;
	foresight->options = options;
	foresight->lookahead_options = *options;
	foresight->lookahead_options.min_time = 0;
	foresight->gatherer_options = foresight->lookahead_options;
	foresight->lookahead_options.progress = NULL;
	foresight->lookahead.foresight = foresight;
	foresight->gatherer = (struct lookahead){ .foresight = foresight, .gathering = true };
	foresight->ahead = open_pass(&foresight->lookahead, &foresight->lookahead_options);
	return foresight;
}

static inline struct outcome *next_outcome(struct foresight *foresight, uint64_t serial)
{
	static struct outcome unknown;
	struct outcome *outcome = &unknown;
	struct special *special;

	while (foresight->lookahead.begun - foresight->told <= LEAD && pass_step(foresight->ahead))
		;
	/* The lookahead falls short only if the file changes while it is being read. */
	if (foresight->told < foresight->lookahead.begun)
		outcome = queued(foresight, foresight->told++);
	if (outcome->ending != CALL_OPEN)
		return outcome;
	special = find_long_call(foresight, serial);
	return special ? &special->outcome : &unknown;
}

void foresight_tell(struct foresight *foresight, struct open_call *open)
{
	struct call *call = &open->call;
	struct outcome *outcome = next_outcome(foresight, call->serial);
	const struct special *special = foresight->has_triggers ?
						find_special(foresight, call->serial) :
						NULL;

	call->triggered = special && special->triggered;
	call->has_children = outcome->has_children;
	call->ending = outcome->ending;
	call->end = outcome->end;
	call->duration = split_sum(&outcome->time);
	call->self = outcome->self;
	call->time = outcome->time;
	call->result = open->foreseen_result = outcome->result;
	outcome->ending = CALL_OPEN;
	outcome->result = NULL;
}

void foresight_close(struct foresight *foresight)
{
	struct special *special, *next;

	close_pass(foresight->ahead);
	if (foresight->far_ahead)
		close_pass(foresight->far_ahead);
	special = foresight->specials;
	for (size_t i = 0; i < foresight->capacity; i++)
		free(foresight->queue[i].result);
	HASH_CLEAR(hh, foresight->specials);
	for (; special; special = next) {
		next = special->hh.next;
		free(special->outcome.result);
		free(special);
	}
	free(foresight->queue);
	free(foresight);
}
