// SPDX-License-Identifier: GPL-2.0
/*
 * An errno waits in its caller's frame until that call ends. If the caller returns the same, it
 * has passed it on; of several such, the last. The others were delivered if a later callee took
 * them as an error, and else swallowed.
 */
#include "view/errors/follow.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "view/errors/recent.h"
#include "view/errors/witness.h"

/* So many of one errno wait in a frame, since a batch is answered only after its last request. */
#define MAX_WAITING 16

/* An errno on its way out. Its fate is what it would be if the way ended here. */
struct failure {
	struct course course;
	uint64_t identity; /* as in struct recent_call */
	uint64_t serial;   /* this and the next: of the last call that returned it */
	uint64_t start;
	char *name;  /* what an ENOENT did not find, or NULL */
	bool unsure; /* it may be no errno at all */
};

/* An open call's data, once it has any. */
struct frame {
	const struct place *place;
	const char *message; /* the last that was set inside it, unless an errno has that */
	struct failure *failures;
	size_t count;
};

/* A thread's data. */
struct task {
	struct witness witness;
	struct recent *recent; /* or NULL */
};

struct follower {
	const struct recording *recording;
	struct findings *findings;
	uint8_t *roles; /* by id */
	uint32_t nr_roles;
	size_t nr_cut; /* errnos whose way out --time has cut */
};

static struct frame *frame_of(struct call *call)
{
	if (!call->data)
		call->data = xcalloc(1, sizeof(struct frame));
	return call->data;
}

static struct task *task_of(struct thread *thread)
{
	if (!thread->data)
		thread->data = xcalloc(1, sizeof(struct task));
	return thread->data;
}

static struct recent *recent_of(struct thread *thread)
{
	struct task *task = task_of(thread);

	if (!task->recent)
		task->recent = xcalloc(1, sizeof(*task->recent));
	return task->recent;
}

static enum role role_of(struct follower *follower, const struct call *call)
{
	if (call->id >= follower->nr_roles)
		follower->roles = id_table_reach(follower->roles, &follower->nr_roles, call->id, 1);
	if (follower->roles[call->id] == ROLE_UNKNOWN)
		follower->roles[call->id] = function_role(call->function);
	return follower->roles[call->id];
}

/* A handler's place does not depend on what it interrupted. */
static const struct place *place_of(struct follower *follower, struct call *call)
{
	struct frame *frame = frame_of(call);
	const struct place *caller = NULL;

	if (frame->place)
		return frame->place;
	if (call->parent && call->parent->in_interrupt == call->in_interrupt)
		caller = place_of(follower, call->parent);
	frame->place = findings_place(follower->findings, caller, call->function);
	return frame->place;
}

/* By itself ~0UL is seldom EPERM, but it is if its caller goes on to return that. */
static int returned_errno(const struct call *call, bool *unsure)
{
	struct value value;

	if (call->ending != CALL_COMPLETE || !value_result(call->function, call->result, &value))
		return 0;
	*unsure = value.captured && value.type && value.type->kind == TYPE_UNSIGNED &&
		  value.bits == UINT64_MAX && !call_is_outermost(call);
	return *unsure ? EPERM : value_errno(&value);
}

static struct finding *count_failure(struct follower *follower, const struct call *call,
				     const struct failure *failure)
{
	struct finding *finding = findings_count(follower->findings, &failure->course, call->thread,
						 failure->start);

	if (!call->in_interrupt && !course_is_unseen(&failure->course))
		witness_errno(&task_of(call->thread)->witness, follower->recording, finding,
			      failure->start, failure->name);
	return finding;
}

static void swallow(struct follower *follower, const struct call *call, struct failure *failure)
{
	struct recent_call *holder = recent_holder(recent_of(call->thread), failure->identity);
	struct finding *finding;

	follower->nr_cut += !failure->unsure && call->ending == CALL_OUT_OF_RANGE;
	/* An incomplete call may have returned it, and a later one may have carried it on. */
	if (failure->unsure || (call->ending != CALL_COMPLETE && call->ending != CALL_OPEN) ||
	    (holder && holder->serial != failure->serial))
		return;
	failure->course.taker = call->function;
	finding = count_failure(follower, call, failure);
	if (holder)
		holder->swallowed = finding;
}

/* The errno goes no further than @call. This frees what @failure owns. */
static void conclude(struct follower *follower, const struct call *call, struct failure *failure)
{
	if (failure->course.fate == FATE_SWALLOWED)
		swallow(follower, call, failure);
	else
		count_failure(follower, call, failure);
	free(failure->name);
}

static struct failure take_failure(struct frame *frame, size_t index)
{
	struct failure *failures = frame->failures, failure = failures[index];

	memmove(failures + index, failures + index + 1, (--frame->count - index) * sizeof(failure));
	return failure;
}

static void hand_to_caller(struct follower *follower, struct call *caller,
			   const struct failure *failure)
{
	struct frame *frame = frame_of(caller);
	size_t oldest = 0, waiting = 0;

	for (size_t i = frame->count; i--;) {
		if (frame->failures[i].course.number == failure->course.number) {
			oldest = i;
			waiting++;
		}
	}
	if (waiting == MAX_WAITING) {
		struct failure old = take_failure(frame, oldest);

		conclude(follower, caller, &old);
	}
	*ARRAY_APPEND(frame->failures, frame->count) = *failure;
	if (failure->course.message)
		frame->message = NULL;
}

/* The kernel keeps one message a request, so a later one replaces an earlier. */
static void take_message(struct course *course, const char **message)
{
	if (*message)
		course->message = *message;
	*message = NULL;
}

/* A call that turns one errno into another keeps the message. */
static void explain_failure(struct course *course, struct frame *frame)
{
	take_message(course, &frame->message);
	for (size_t i = frame->count; !course->message && i--;)
		if (frame->failures[i].course.fate == FATE_SWALLOWED)
			take_message(course, &frame->failures[i].course.message);
}

/* Each call of one function takes another errno; a call of a second function takes the same. */
static void deliver(struct follower *follower, const struct call *call, struct frame *around)
{
	int refused = 0;

	for (size_t i = around->count; i--;) {
		struct course *course = &around->failures[i].course;

		if (course->number == refused || course->fate == FATE_RETURNED ||
		    course->taker == call->function)
			continue;
		if (call_was_given(follower->recording, call, course->number) != GIVEN_AS_ERROR) {
			refused = course->number;
			continue;
		}
		course->fate = FATE_DELIVERED;
		course->taker = call->function;
		recent_add(recent_of(call->thread), follower->recording, call, course,
			   around->failures[i].identity);
		return;
	}
}

/* Whether @call may only carry an earlier errno. If so, @failure becomes that one. */
static bool find_carried(struct follower *follower, const struct call *call,
			 struct failure *failure)
{
	struct recent *recent = recent_of(call->thread);
	const struct recent_call *earlier = recent_find(recent, follower->recording, call,
							failure->course.number);
	struct recent_call *holder;

	if (!earlier)
		return false;
	failure->identity = earlier->identity;
	failure->course.origin = earlier->course.origin;
	failure->course.message = earlier->course.message;
	failure->course.carrier = call->function;

	/* So it was not swallowed after all. */
	holder = recent_holder(recent, earlier->identity);
	if (holder->swallowed)
		holder->swallowed->count--;
	holder->swallowed = NULL;
	return true;
}

/* Returns false if @call only gives back an argument, as dev_err_probe() does. */
static bool trace_back(struct follower *follower, struct call *call, int number,
		       struct failure *failure)
{
	struct frame *frame = frame_of(call);

	for (size_t i = frame->count; i--;) {
		if (frame->failures[i].course.number == number) {
			*failure = take_failure(frame, i);
			return true;
		}
	}
	if (!call_is_outermost(call) && call_was_given(follower->recording, call, number))
		return false;

	*failure = (struct failure){ { number, FATE_SWALLOWED }, call->serial };
	/* A call that says why it fails has not just found the errno somewhere. */
	if (frame->message || !find_carried(follower, call, failure))
		failure->course.origin = place_of(follower, call);
	return true;
}

static void fail(struct follower *follower, struct call *call, int number, bool unsure)
{
	char name[XTRACE_STRING_MAX + 1];
	struct failure failure;
	struct course *course = &failure.course;

	if (!trace_back(follower, call, number, &failure))
		return;
	failure.serial = call->serial;
	failure.start = call->start;
	failure.unsure = unsure;
	course->taker = NULL;
	explain_failure(course, frame_of(call));
	if (number == ENOENT && !failure.name && call_name(follower->recording, call, name))
		failure.name = xstrdup(name);

	/* What calls a system call's function may store the result in a register, and return void. */
	if (call_is_outermost(call) || role_of(follower, call) == ROLE_SYSTEM_CALL)
		course->fate = FATE_RETURNED;
	else if (course->fate == FATE_DELIVERED)
		course->fate = FATE_SWALLOWED;

	if (call_is_outermost(call)) {
		conclude(follower, call, &failure);
	} else {
		recent_add(recent_of(call->thread), follower->recording, call, course,
			   failure.identity);
		hand_to_caller(follower, call->parent, &failure);
	}
}

static void note_message(struct follower *follower, struct call *call)
{
	struct value text = first_argument(follower->recording, call);

	if (text.string && text.length)
		frame_of(call)->message = findings_message(follower->findings, text.string,
							   text.length);
}

static void close_frame(struct follower *follower, struct call *call)
{
	struct frame *frame = call->data;

	for (size_t i = 0; i < frame->count; i++)
		conclude(follower, call, &frame->failures[i]);
	if (frame->message && !call_is_outermost(call))
		frame_of(call->parent)->message = frame->message;
	free(frame->failures);
	free(frame);
}

static void end_call(void *context, struct call *call)
{
	struct follower *follower = context;
	enum role role = role_of(follower, call);
	bool unsure = false;
	int number = returned_errno(call, &unsure);

	if (role == ROLE_MESSAGE)
		note_message(follower, call);
	if (!call_is_outermost(call) && call->parent->data)
		deliver(follower, call, call->parent->data);
	if (number)
		fail(follower, call, number, unsure);
	if (call->data)
		close_frame(follower, call);
	if (!call->in_interrupt)
		witness_call(&task_of(call->thread)->witness, follower->recording, call, role,
			     number);
}

static void end_thread(void *context, struct thread *thread)
{
	struct follower *follower = context;
	struct task *task = thread->data;

	if (!task)
		return;
	witness_end(&task->witness, follower->recording, follower->findings, thread);
	free(task->recent);
	free(task);
}

void errors_follow(struct source *source, const struct calls_options *options,
		   struct findings *findings)
{
	static const struct calls_ops ops = { .end = end_call, .thread_end = end_thread };
	struct follower follower = { source->recording, findings };

	calls_read(source, options, &ops, &follower);
	free(follower.roles);
	if (follower.nr_cut)
		warning("left out %zu errno%s in calls that --time cuts; widen it to follow them",
			follower.nr_cut, plural(follower.nr_cut));
}
