/* SPDX-License-Identifier: GPL-2.0 */
/* Arguments, results and events, made into records. Each function returns how many slots. */
#ifndef XTRACE_LOG_CAPTURE_H
#define XTRACE_LOG_CAPTURE_H

#include <xtrace/netlink.h>

#include "arch/arch.h"
#include "common/record.h"

#define CAPTURE_MAX_SLOTS								\
	(1 + (ARCH_RESULT_REGISTERS + XTRACE_MAX_WORDS) * sizeof(u64) / XTRACE_SLOT_SIZE +	\
	 XTRACE_MAX_STRINGS * (1 + XTRACE_STRING_MAX / XTRACE_SLOT_SIZE))

/* Of a record whose payload of @size bytes is in place. */
unsigned int xtrace_finish_record(struct xtrace_record *record, unsigned int kind,
				  unsigned int detail, u32 value, size_t size);
unsigned int xtrace_capture_arguments(struct xtrace_record *records, struct xtrace_capture capture,
				      struct arch_regs *regs);
unsigned int xtrace_capture_result(struct xtrace_record *records, struct xtrace_capture capture,
				   struct arch_regs *regs);
unsigned int xtrace_capture_event(struct xtrace_record *records, struct arch_regs *regs);

/* From a writer's scratch into a ring. */
static inline void copy_records(struct xtrace_record *to, struct xtrace_record *from,
				unsigned int slots, u64 now)
{
	unsigned int i;

	for (i = 0; i < slots; i += 1 + payload_slots(&from[i]))
		from[i].time = now;
	memcpy(to, from, slots * XTRACE_SLOT_SIZE);
}

#endif
