/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_BUDGET_H
#define XTRACE_RECORDING_BUDGET_H

#include <linux/workqueue.h>
#include <linux/xarray.h>

struct recording;

struct budget {
	struct delayed_work work;
	struct xarray dropped_at;	/* by id: a flight recording overwrites its OFF records */
	u64 since;		/* the recording's clock, when the present period began */
	u64 ticket;		/* of the grace period that ends the last drops, or 0 */
	u64 reader_ns;		/* its creator's CPU time then */
};

void budget_init(struct budget *budget);
void budget_start(struct recording *recording);
u64 budget_dropped_at(struct budget *budget, u32 id);
void budget_exit(struct budget *budget);

#endif
