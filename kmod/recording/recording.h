/* SPDX-License-Identifier: GPL-2.0 */
/*
 *   create           start             stop, or the last trigger           last put
 *  -------> CREATED -------> RUNNING ---------------------------> STOPPED ----------> freed
 *              `----------------------------------------------------^
 *
 * With XTRACE_RECORD_REARMS, the last trigger only pauses it: see trigger.c.
 *
 * It has its lane and its rings from creation until it is freed, a grace period after it stops.
 */
#ifndef XTRACE_RECORDING_RECORDING_H
#define XTRACE_RECORDING_RECORDING_H

#include <linux/kref.h>
#include <linux/workqueue.h>

#include "log/lane.h"

struct owner {
	struct pid *pid;
	kuid_t uid;
	char name[TASK_COMM_LEN];
};

/* For budget.c. */
struct budget {
	struct delayed_work work;
	u64 since;		/* the lane's clock, when the present period began */
	u64 ticket;		/* of the grace period that ends the last drops, or 0 */
	u64 reader_ns;		/* the owner's CPU time, when the period began */
};

/* For clock.c. */
struct clock_check {
	struct delayed_work work;
	enum counter_trust trust;	/* when the recording was created */
	bool paused;
	u64 sound_at, sound_ns;	/* the lane's and the monotonic clock, at the start or a suspend */
	u32 read_ns;		/* what reading the monotonic clock took at first */
};

struct recording {
	struct lane lane;
	struct kref refs;
	struct mutex state_lock;
	struct owner owner;
	struct area status_page;
	struct budget budget;
	struct clock_check clock;
	struct work_struct trigger_work;
	int triggers_a_round;	/* from its start, or a REARM, to its last trigger */
	struct catch last_catch;
	u64 fired_at;		/* CLOCK_REALTIME; 0 if there is no @last_catch */
	struct llist_node orphan;
	u64 stop_ticket;	/* of the grace period after it stopped */
	bool has_tracepoints;
	bool has_oops;
	bool persistent;
	struct list_head logged;	/* its struct logged_tracepoints, the latest first */
	unsigned int nr_logged;
	struct xtrace_note note;
};

static inline struct recording *recording_of(const struct lane *lane)
{
	return container_of(lane, struct recording, lane);
}

struct recording *xtrace_recording_create(const struct xtrace_config *config,
					  struct xtrace_reason *why);
struct recording *xtrace_recording_get(u32 id);
void xtrace_recording_put(struct recording *recording);
void xtrace_recording_put_nowait(struct recording *recording);
void xtrace_recordings_exit(void);
int xtrace_recording_start(struct recording *recording, struct xtrace_reason *why);
void xtrace_recording_stop(struct recording *recording);
int xtrace_recording_persist(struct recording *recording, bool persist, struct xtrace_reason *why);

#endif
