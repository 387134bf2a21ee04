/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What has happened inside one call of the subject. Which group that call belongs to is known
 * only at its end, and most belong to none, so until then its calls are merely listed.
 */
#ifndef XTRACE_VIEW_EXPLAIN_JOURNAL_H
#define XTRACE_VIEW_EXPLAIN_JOURNAL_H

#include "view/explain/group.h"
#include "view/explain/history.h"

struct journal_line;
struct journal_wait;

/* Set @history, and zero the rest. It sets the index of each call that it lists to other than 0. */
struct journal {
	const struct history *history;
	struct journal_line *lines;
	size_t nr_lines, capacity;
	struct journal_wait *waits;
	size_t nr_waits, waits_capacity;
	struct tree earlier; /* the lines that have not fitted */
	struct journal *next_spare;
};

/* The first call is the subject; each later one's parent has been listed. */
void journal_begin(struct journal *journal, struct call *call);
void journal_end(struct journal *journal, const struct call *call);
void journal_pause(struct journal *journal, const struct pause *pause);

/* Once the subject has ended: adds it to @group, unless that is NULL, and empties the journal. */
void journal_close(struct journal *journal, struct call_group *group);
void journal_free(struct journal *journal);

#endif
