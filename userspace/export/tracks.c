// SPDX-License-Identifier: GPL-2.0
#include "export/tracks.h"

#include "base/memory.h"

/* Above any id that Linux gives. The spare ones follow. */
#define IDLE_PID 10000000
#define HIDDEN_PID (IDLE_PID + 1)

#define SHARED_ID (1ULL << 32)

static uint64_t id_of(const struct thread *thread)
{
	if (!thread->tid || thread->tid == XTRACE_TID_HIDDEN)
		return SHARED_ID | thread->key;
	return thread->tid;
}

static struct track *find_by_id(const struct tracks *tracks, uint64_t id)
{
	struct track *track;

	HASH_FIND(by_id, tracks->by_id, &id, sizeof(id), track);
	return track;
}

/* An id that an earlier task has had is replaced by a spare one, for its threads too. */
static struct track *add_track(struct tracks *tracks, const struct thread *thread)
{
	const struct track *leader = find_by_id(tracks, thread->pid);
	struct track *track = xcalloc(1, sizeof(*track)), *earlier;

	track->thread = *thread;
	track->id = id_of(thread);
	track->older = tracks->newest;
	track->number = track->older ? track->older->number + 1 : 1;
	tracks->newest = track;
	HASH_REPLACE(by_key, tracks->by_key, thread.key, sizeof(thread->key), track, earlier);
	HASH_REPLACE(by_id, tracks->by_id, id, sizeof(track->id), track, earlier);

	track->tid = thread->tid;
	if (earlier || track->id & SHARED_ID)
		track->tid = HIDDEN_PID + ++tracks->nr_spare_ids;
	if (track->id & SHARED_ID)
		track->pid = thread->tid ? HIDDEN_PID : IDLE_PID;
	else if (thread->tid == thread->pid)
		track->pid = track->tid;
	else
		track->pid = leader ? leader->pid : thread->pid;
	return track;
}

/* A key is used again after its task's death, which may have gone unseen. */
static bool is_same_task(const struct thread *before, const struct thread *now)
{
	if (before->exited || before->pid != now->pid)
		return false;
	if (now->tid == XTRACE_TID_HIDDEN)
		return before->run <= now->run;
	/* A thread that calls exec takes the id of its process. */
	return now->tid == before->tid || now->tid == now->pid;
}

struct track *tracks_meet(struct tracks *tracks, const struct thread *thread)
{
	struct track *track;

	HASH_FIND(by_key, tracks->by_key, &thread->key, sizeof(thread->key), track);
	if (!track || !is_same_task(&track->thread, thread))
		return add_track(tracks, thread);
	track->thread = *thread;
	return track;
}

struct track *tracks_recall(struct tracks *tracks, const struct thread *thread)
{
	struct track *track = find_by_id(tracks, id_of(thread));

	return track && track->thread.key == thread->key ? track : tracks_meet(tracks, thread);
}

void tracks_clear(struct tracks *tracks)
{
	HASH_CLEAR(by_id, tracks->by_id);
	HASH_CLEAR(by_key, tracks->by_key);
	for (struct track *track = tracks->newest, *older; track; track = older) {
		older = track->older;
		free(track);
	}
	*tracks = (struct tracks){};
}

const char *track_process_name(const struct track *track)
{
	if (track->pid == IDLE_PID)
		return "idle";
	if (track->pid == HIDDEN_PID)
		return "outside the pid namespace";
	return track->thread.tid == track->thread.pid ? track->thread.name : NULL;
}
