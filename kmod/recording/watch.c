// SPDX-License-Identifier: GPL-2.0
/* Turns watching on and off, and has each CPU filter its task anew. */
#include <linux/smp.h>

#include "log/watch.h"
#include "recording/watch.h"

void xtrace_watch_refresh_all(void)
{
	on_each_cpu(xtrace_watch_refresh_here, NULL, true);
}

void xtrace_watch_set_live(const struct lane *lane, bool live)
{
	assign_bit(lane->number, &xtrace_live_lanes, live);
	xtrace_watch_refresh_all();
}

void xtrace_watch_set_paused(bool paused)
{
	WRITE_ONCE(xtrace_paused, paused);
	xtrace_watch_refresh_all();
}

void xtrace_watch_set_online(bool online)
{
	this_cpu_write(xtrace_cpu_state.online, online);
	xtrace_watch_refresh_here(NULL);
}
