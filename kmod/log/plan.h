/* SPDX-License-Identifier: GPL-2.0 */
/* Carries out the plans of <xtrace/plan.h>, once they have been checked. */
#ifndef XTRACE_LOG_PLAN_H
#define XTRACE_LOG_PLAN_H

#include "common/plan.h"
#include "log/probe.h"

#include "arch/arch.h"

/* The unwinder's way out of xtrace and ftrace. */
#define OWN_FRAMES 12

#define PLAN_MAX_SLOTS									\
	(1 + XTRACE_MAX_VALUES / 2 +							\
	 (XTRACE_MAX_TEXTS + 1) * (2 + XTRACE_STRING_MAX / XTRACE_SLOT_SIZE) +		\
	 1 + (OWN_FRAMES + XTRACE_MAX_CALLERS) / 2)

/* A call has @regs, and a tracepoint @words. */
struct arguments {
	struct arch_regs *regs;
	const unsigned long *words;
};

/* These are for a writer, with PLAN_MAX_SLOTS at @records. The last two return how many they use. */
bool xtrace_plan_accepts(const struct xtrace_plan *plan, struct arguments arguments,
			 struct xtrace_record *records);
unsigned int xtrace_plan_log(const struct xtrace_plan *plan, struct arguments arguments,
			     struct xtrace_record *records);
unsigned int xtrace_plan_log_callers(const struct xtrace_plan *plan, const struct tracee *tracee,
				     struct xtrace_record *records);

#endif
