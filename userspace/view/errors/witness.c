// SPDX-License-Identifier: GPL-2.0
/*
 * A program gets many errnos that are no failure, and some come after the one that is: it looks
 * for translations of its complaint, and asks whether its output is a terminal. So a later errno
 * replaces the suspect only if it weighs as much, or if the task has long carried on.
 */
#include "view/errors/witness.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

/* After so many system calls have succeeded, a task has got over an errno. */
#define MAX_AGE 32
/* From here on they are the kernel's own, such as ERESTARTSYS. */
#define FIRST_INTERNAL_ERRNO 512

/* Whether a function on its path has @word in its name. */
static bool came_through(const struct course *course, const char *word)
{
	for (const struct place *place = course->origin; place; place = place->key.caller)
		if (strstr(place->key.function->name, word))
			return true;
	return false;
}

/* Some errnos are how a program learns a fact: this is no terminal, that is no link. */
static enum weight weigh_errno(const struct course *course)
{
	if (course->message)
		return WEIGHT_SERIOUS;
	switch (course->number) {
	case EINTR:
	case ECHILD:
		return WEIGHT_ROUTINE;
	case EAGAIN:
	case EINPROGRESS:
	case ENODATA:
	case ENOSYS:
	case ENOTTY:
	case ESPIPE:
		return WEIGHT_DOUBTFUL;
	case ENOENT:
		return course->fate == FATE_RETURNED ? WEIGHT_DOUBTFUL : WEIGHT_SERIOUS;
	case EEXIST:
		return came_through(course, "mkdir") ? WEIGHT_DOUBTFUL : WEIGHT_SERIOUS;
	case EINVAL:
		return came_through(course, "readlink") ? WEIGHT_DOUBTFUL : WEIGHT_SERIOUS;
	default:
		return course->number < FIRST_INTERNAL_ERRNO ? WEIGHT_SERIOUS : WEIGHT_ROUTINE;
	}
}

static const char *last_component(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static bool is_in_name(char letter)
{
	return isalnum((unsigned char)letter) || (letter && strchr("/._-", letter));
}

/* Whether the recorded command has @name as a word. */
static bool was_asked_for(const struct recording *recording, const char *name)
{
	const char *at = strstr(recording->info.command ?: "", " -- ");

	while (at && *name && (at = strstr(at + 1, name)))
		if (!is_in_name(at[-1]) && !is_in_name(at[strlen(name)]))
			return true;
	return false;
}

static void suspect(struct witness *witness, const struct sighting *sighting)
{
	sighting->finding->weight = MAX(sighting->finding->weight, sighting->weight);
	if (sighting->weight < witness->suspect.weight && witness->age <= MAX_AGE)
		return;
	witness->suspect = *sighting;
	witness->age = 0;
}

/* Nothing more is looked for under that name. */
static void settle_miss(struct witness *witness, const struct recording *recording)
{
	struct sighting *miss = &witness->miss;

	if (!miss->finding)
		return;
	if (was_asked_for(recording, miss->name) ||
	    was_asked_for(recording, last_component(miss->name)))
		miss->weight = WEIGHT_SERIOUS;
	else
		miss->weight = witness->searching ? WEIGHT_ROUTINE : WEIGHT_DOUBTFUL;
	suspect(witness, miss);
	miss->finding = NULL;
}

static bool is_missed(const struct witness *witness, const char *name)
{
	return witness->miss.finding &&
	       !strcmp(last_component(name), last_component(witness->miss.name));
}

/* A program may stat() what it has failed to find, so as to word its complaint. */
static bool confirms_miss(const struct witness *witness, const struct finding *finding,
			  const char *name)
{
	const struct sighting *last = witness->miss.finding ? &witness->miss : &witness->suspect;

	return last->finding && witness->age <= MAX_AGE && !strcmp(name, last->name) &&
	       came_through(&finding->course, "stat");
}

void witness_errno(struct witness *witness, const struct recording *recording,
		   struct finding *finding, uint64_t time, const char *name)
{
	struct sighting sighting = { finding, weigh_errno(&finding->course), time };

	if (name && confirms_miss(witness, finding, name))
		return;
	if (!name || !is_missed(witness, name)) {
		settle_miss(witness, recording);
		witness->searching = false;
	} else if (strcmp(name, witness->miss.name) != 0) {
		witness->searching = true;
	}
	if (name) {
		snprintf(sighting.name, sizeof(sighting.name), "%s", name);
		witness->miss = sighting;
	} else {
		suspect(witness, &sighting);
	}
}

static void end_system_call(struct witness *witness, const struct recording *recording, bool failed)
{
	if (!failed) {
		/* The search has found it. */
		if (witness->names_miss)
			witness->miss.finding = NULL;
		settle_miss(witness, recording);
		witness->age = MIN(witness->age, MAX_AGE) + 1;
	}
	witness->names_miss = false;
}

static void hear_complaint(struct witness *witness, const struct recording *recording)
{
	settle_miss(witness, recording);
	if (!witness->suspect.finding || witness->age > MAX_AGE)
		return;
	witness->suspect.reported = true;
	witness->reported = witness->suspect;
	/* A long complaint is not carrying on. */
	witness->age = 0;
}

void witness_call(struct witness *witness, const struct recording *recording,
		  const struct call *call, enum role role, int number)
{
	char name[XTRACE_STRING_MAX + 1];
	struct value value;

	if (witness->miss.finding && !witness->names_miss && call_name(recording, call, name))
		witness->names_miss = is_missed(witness, name);
	if (role == ROLE_SYSTEM_CALL) {
		end_system_call(witness, recording, number);
	} else if (role == ROLE_WRITE) {
		value = first_argument(recording, call);
		if (value.captured && value.bits == STDERR_FILENO)
			hear_complaint(witness, recording);
	} else if (role == ROLE_EXIT && !witness->exited) {
		value = first_argument(recording, call);
		witness->exited = value.captured;
		witness->status = (uint16_t)value.bits;
	}
}

void witness_end(struct witness *witness, const struct recording *recording,
		 struct findings *findings, const struct thread *thread)
{
	struct testimony testimony = { witness->reported, *thread, NO_STATUS };
	struct sighting *last = &testimony.sighting;

	if (witness->exited) {
		testimony.status = witness->status;
		findings->nr_exits++;
		findings->nr_failed_exits += witness->status != 0;
	}
	settle_miss(witness, recording);
	/* What it had got over is not to be blamed for a failure. */
	if (witness->suspect.weight > last->weight && (witness->age <= MAX_AGE || !witness->status))
		*last = witness->suspect;
	if (last->finding)
		findings_testify(&testimony);
}
