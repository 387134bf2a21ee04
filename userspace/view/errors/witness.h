/* SPDX-License-Identifier: GPL-2.0 */
/* Which of the errnos that a task saw it is likeliest to have failed by. */
#ifndef XTRACE_VIEW_ERRORS_WITNESS_H
#define XTRACE_VIEW_ERRORS_WITNESS_H

#include "view/errors/clues.h"
#include "view/errors/findings.h"

/* It starts zeroed. */
struct witness {
	struct sighting suspect;  /* the last errno of note */
	unsigned int age;	  /* its, in system calls that succeeded since */
	struct sighting reported; /* the suspect at the last write to standard error */
	struct sighting miss;	  /* an ENOENT, until it is known whether a search goes on */
	bool searching;		  /* others of that name came before it */
	bool names_miss;	  /* the system call under way names it too */
	bool exited;
	int status;
};

/* The task has got an errno. @name is what an ENOENT did not find, or NULL. */
void witness_errno(struct witness *witness, const struct recording *recording,
		   struct finding *finding, uint64_t time, const char *name);
/* A call of the task's own has ended, with the errno @number or with 0. */
void witness_call(struct witness *witness, const struct recording *recording,
		  const struct call *call, enum role role, int number);
/* The task or the recording has ended. */
void witness_end(struct witness *witness, const struct recording *recording,
		 struct findings *findings, const struct thread *thread);

#endif
