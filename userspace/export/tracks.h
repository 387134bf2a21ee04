/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ids under which a timeline shows its tasks. Viewers want each to have its own, so idle
 * tasks, those outside the pid namespace and later holders of a pid get spare ones.
 */
#ifndef XTRACE_EXPORT_TRACKS_H
#define XTRACE_EXPORT_TRACKS_H

#include "calls/call.h"

/* A task keeps its track when exec gives it another id, and gets it back if it is seen again. */
struct track {
	uint32_t number; /* from 1 */
	uint32_t pid, tid;
	struct thread thread; /* as last seen */
	uint64_t seen;	      /* the exporter's: when it was last known to run */
	bool announced;	      /* the exporter's */
	struct track *older;

	uint64_t id; /* private: its first tid, or its key if it shares that */
	UT_hash_handle by_id, by_key;
};

/* All zero is empty. */
struct tracks {
	struct track *newest;
	struct track *by_id, *by_key; /* the latest of each */
	uint32_t nr_spare_ids;
};

/* Of a task as it is now. */
struct track *tracks_meet(struct tracks *tracks, const struct thread *thread);
/* Of one as it was a while ago, such as a waker. It may have died since. */
struct track *tracks_recall(struct tracks *tracks, const struct thread *thread);
void tracks_clear(struct tracks *tracks);

/* The name that @track gives to its process, or NULL. */
const char *track_process_name(const struct track *track);

#endif
