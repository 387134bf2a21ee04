/* SPDX-License-Identifier: GPL-2.0 */
/* uthash, and what it lacks. */
#ifndef XTRACE_BASE_HASH_H
#define XTRACE_BASE_HASH_H

#include "base/message.h"

#define uthash_fatal(message) die("out of memory")
#include <uthash.h>

/* Empties the table @head, whose handle is "hh", and passes each entry to free(). */
#define HASH_FREE_ALL(head)                           \
	do {                                          \
		typeof(head) entry_ = (head), after_; \
                                                      \
		HASH_CLEAR(hh, head);                 \
		for (; entry_; entry_ = after_) {     \
			after_ = entry_->hh.next;     \
			free(entry_);                 \
		}                                     \
	} while (0)

#endif
