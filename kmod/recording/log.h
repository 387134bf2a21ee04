/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_LOG_H
#define XTRACE_RECORDING_LOG_H

#include "recording/hook.h"

void log_return(struct writer *writer, struct recording *recording, const struct hook *hook,
		struct pt_regs *regs);

/* One record, with a payload of as many slots as @tag says. Returns false if it is lost. */
static __always_inline bool log_sized(struct ring *ring, u32 tag, u32 value, u64 now,
				      const void *payload)
{
	unsigned int slots = tag & XTRACE_SLOTS_MASK;
	struct xtrace_record *record = ring_reserve(ring, 1 + slots, now);

	if (!record)
		return false;
	*record = (struct xtrace_record){ tag, value, now };
	if (payload)
		memcpy(record + 1, payload, slots * XTRACE_SLOT_SIZE);
	return true;
}

#endif
