/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_SETTLE_H
#define XTRACE_SELECT_SETTLE_H

#include <linux/types.h>

/* Returns a ticket for a grace period that begins after this call. */
u64 xtrace_settle_request(void);

/* Whether that is over, and what waited for it has been done. Ticket 0 always is. */
bool xtrace_settle_is_done(u64 ticket);
void xtrace_settle_wait(u64 ticket);
/* For a caller that holds a lock: the task waits on its way back to user space. */
void xtrace_settle_wait_on_return(u64 ticket);

/* Once nothing can request one any more. */
void xtrace_settle_exit(void);

#endif
