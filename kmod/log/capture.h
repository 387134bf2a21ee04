/* SPDX-License-Identifier: GPL-2.0 */
/* Arguments, results and events, made into records. Each function returns how many slots. */
#ifndef XTRACE_LOG_CAPTURE_H
#define XTRACE_LOG_CAPTURE_H

#include <xtrace/netlink.h>

#include "arch/arch.h"

#define CAPTURE_MAX_SLOTS								\
	(1 + (ARCH_RESULT_REGISTERS + XTRACE_MAX_WORDS) * sizeof(u64) / XTRACE_SLOT_SIZE +	\
	 XTRACE_MAX_STRINGS * (1 + XTRACE_STRING_MAX / XTRACE_SLOT_SIZE))

unsigned int xtrace_capture_arguments(struct xtrace_record *records, struct xtrace_capture capture,
				      struct arch_regs *regs);
unsigned int xtrace_capture_result(struct xtrace_record *records, struct xtrace_capture capture,
				   struct arch_regs *regs);
unsigned int xtrace_capture_event(struct xtrace_record *records, struct arch_regs *regs);

#endif
