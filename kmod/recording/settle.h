/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_SETTLE_H
#define XTRACE_RECORDING_SETTLE_H

#include <linux/types.h>

/* Under xtrace_mutex. The ticket stands for a grace period that begins after this call. */
u64 settle_request(void);

/* Whether that is over, and what waited for it has been done. Ticket 0 always is. */
bool settle_is_done(u64 ticket);

/* Under no lock that others need. */
void settle_wait(u64 ticket);

/* For a caller that holds such a lock: the task waits on its way back to user space. */
void settle_wait_on_return(u64 ticket);

void settle_exit(void);

#endif
