// SPDX-License-Identifier: GPL-2.0
/*
 * Nothing is recorded while the machine suspends or hibernates. The calls that put it
 * to sleep never return, and a hook left on one would be taken for its caller's.
 */
#include <linux/suspend.h>

#include "base/locks.h"
#include "recording/clock.h"
#include "recording/suspend.h"
#include "recording/watch.h"

static void pause_recordings(void)
{
	struct lane *lane;

	xtrace_watch_set_paused(true);
	for_each_lane(lane) {
		xtrace_clock_pause(recording_of(lane));
		/* The calls that are under way may end unseen. */
		memset(lane->triggers.starts, 0, sizeof(struct start) << START_BITS);
	}
}

static void resume_recordings(void)
{
	struct lane *lane;

	for_each_lane(lane)
		xtrace_clock_resume(recording_of(lane));
	xtrace_watch_set_paused(false);
}

static int power_changes(struct notifier_block *block, unsigned long event, void *data)
{
	mutex_lock(&xtrace_mutex);
	if (event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
	    event == PM_RESTORE_PREPARE)
		pause_recordings();
	else
		resume_recordings();
	mutex_unlock(&xtrace_mutex);
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = power_changes };

void __init xtrace_suspend_init(void)
{
	register_pm_notifier(&notifier);
}

void xtrace_suspend_exit(void)
{
	unregister_pm_notifier(&notifier);
}
