// SPDX-License-Identifier: GPL-2.0
/* What must not be patched, and whose return address must not be replaced. */
#include "common/names.h"
#include "sled/refusal.h"

static bool overlaps(const struct function *function, unsigned long start, unsigned long end)
{
	return function->text.start < end && function->text.end > start;
}

#define DESCRIBE_TEXT(name, NAME)							\
	{ &kernel_address(__##name##_text_start), &kernel_address(__##name##_text_end),	\
	  REFUSAL_##NAME },

static const struct {
	const unsigned long *start, *end;
	enum refusal refusal;
} texts[] = { FORBIDDEN_TEXTS(DESCRIBE_TEXT) };

#define in_module_section(function, mod, name)				\
	overlaps(function, (unsigned long)(mod)->name##_text_start,	\
		 (unsigned long)(mod)->name##_text_start + (mod)->name##_text_size)

static enum refusal refusal_by_place(const struct function *function)
{
	const struct module *mod = function->object->module;
	unsigned int i;

	if (mod == THIS_MODULE)
		return REFUSAL_XTRACE;
	if (arch_refusal(function->text.start, function->text.end))
		return REFUSAL_PORT;
	if (mod && in_module_section(function, mod, noinstr))
		return REFUSAL_NOINSTR;
	if (mod)
		return in_module_section(function, mod, kprobes) ? REFUSAL_KPROBES : REFUSAL_NONE;

	/* It joins the cpuidle text only in 6.3. */
	if (!strcmp(function->tracee.names, "arch_cpu_idle"))
		return REFUSAL_CPUIDLE;
	for (i = 0; i < ARRAY_SIZE(texts); i++)
		if (overlaps(function, *texts[i].start, *texts[i].end))
			return texts[i].refusal;
	/* A call of that tracepoint would begin in one task's log, and end in another's. */
	if (!strcmp(function->tracee.names, "__traceiter_sched_switch") ||
	    name_is_among(xtrace_arch_tracer_functions, function->tracee.names))
		return REFUSAL_TRACER;
	return REFUSAL_NONE;
}

/* Once its sleds have been looked for. */
void xtrace_refusal_judge(struct function *function)
{
	function->refusal = refusal_by_place(function) ?: function->refusal;
	if (!function->refusal && !function->tracee.entry && !function->nr_sleds)
		function->refusal = REFUSAL_NOTRACE;
	function->tracee.never_hook = !function->object->module &&
				      name_is_among(xtrace_arch_unhookable_functions,
						    function->tracee.names);
}

/* As XTRACE_A_REFUSED has it. */
const char *xtrace_refusal_name(const struct function *function, char buffer[REFUSAL_NAME_SIZE])
{
	static const char *const names[] = {
		[REFUSAL_CPUIDLE] = "cpuidle",
		[REFUSAL_NOINSTR] = "noinstr",
		[REFUSAL_ENTRY] = "entry",
		[REFUSAL_KPROBES] = "kprobes",
		[REFUSAL_XTRACE] = "xtrace",
		[REFUSAL_TRACER] = "tracer",
		[REFUSAL_NOTRACE] = "notrace",
		[REFUSAL_XRAY_VERSION] = "xray-version",
		[REFUSAL_XRAY_KIND] = "xray-kind",
	};

	if (function->refusal == REFUSAL_PORT)
		return arch_refusal(function->text.start, function->text.end);
	if (function->refusal < REFUSAL_XRAY_VERSION)
		return names[function->refusal];
	snprintf(buffer, REFUSAL_NAME_SIZE, "%s-%u", names[function->refusal],
		 function->refusal_number);
	return buffer;
}
