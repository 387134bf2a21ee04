/* SPDX-License-Identifier: GPL-2.0 */
/* The rows that errors shows, and their order. Their number does not grow with the recording. */
#ifndef XTRACE_VIEW_ERRORS_FINDINGS_H
#define XTRACE_VIEW_ERRORS_FINDINGS_H

#include "base/hash.h"
#include "calls/call.h"

/* A function with its callers. There is one of each, so they compare by address. */
struct place {
	struct place_key {
		const struct recorded_function *function;
		const struct place *caller; /* or NULL */
	} key;
	UT_hash_handle hh;
};

enum fate {
	FATE_RETURNED,	/* by an outermost call or a system call */
	FATE_DELIVERED, /* to a later call, as an argument */
	FATE_SWALLOWED, /* neither */
};

/* What is known of one errno. Those that agree in all of it share a row. */
struct course {
	int number;
	enum fate fate;
	const struct place *origin;
	/* The call that returned it anew, having found it behind a pointer; or NULL. */
	const struct recorded_function *carrier;
	/* What it was delivered to, or swallowed by. */
	const struct recorded_function *taker;
	const char *message; /* from findings_message(), or NULL */
};

/* How likely an errno is to be a failure, and not the answer to a question. */
enum weight {
	WEIGHT_ROUTINE,
	WEIGHT_DOUBTFUL,
	WEIGHT_SERIOUS,
};

#define NO_STATUS (-1)

/* An errno as one task saw it. */
struct sighting {
	struct finding *finding; /* NULL if there is no sighting */
	enum weight weight;
	uint64_t time;
	char name[XTRACE_STRING_MAX + 1]; /* what an ENOENT did not find, or "" */
	bool reported;			  /* the task went on to write to its standard error */
};

/* The last errno of note that a task saw, and how the task ended. */
struct testimony {
	struct sighting sighting;
	struct thread thread;
	int status; /* as wait() gives it, or NO_STATUS */
};

struct finding {
	struct course course;
	uint64_t count; /* 0 if what seemed swallowed was carried on */
	uint64_t start; /* this and the next: of the first */
	struct thread thread;
	enum weight weight;	/* the greatest that it has had */
	struct testimony *last; /* the most telling, or NULL */
	UT_hash_handle hh;
};

struct findings {
	struct finding *rows;
	struct place *places;
	struct message *messages;
	uint64_t nr_exits; /* of tasks, with a known status */
	uint64_t nr_failed_exits;
};

const struct place *findings_place(struct findings *findings, const struct place *caller,
				   const struct recorded_function *function);
/* The one copy of that text. NULL if there are too many different ones. */
const char *findings_message(struct findings *findings, const char *text, size_t length);

/* Counts one errno, and returns its row. */
struct finding *findings_count(struct findings *findings, const struct course *course,
			       const struct thread *thread, uint64_t start);
void findings_testify(const struct testimony *testimony);

/* It is the last errno of note that a task saw before it failed. */
bool finding_is_blamed(const struct finding *finding);
/* No task failed after it, and it is of a kind that programs expect. */
bool finding_is_routine(const struct finding *finding);

/* Orders the rows, the likeliest answer first. */
void findings_rank(struct findings *findings);
void findings_free(struct findings *findings);

/* Nothing but the kernel knows of it. */
static inline bool course_is_unseen(const struct course *course)
{
	return course->fate == FATE_SWALLOWED && !course->message;
}

#endif
