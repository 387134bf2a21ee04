// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/hazards.h"

#include <string.h>

#include "base/memory.h"

#define SECTION(name) { #name, "__" #name "_text_start", "__" #name "_text_end" }

/* The innermost first: from Linux 6.3, cpuidle lies within noinstr. */
static const struct {
	const char *name, *start, *end;
} sections[NR_FORBIDDEN_SECTIONS] = {
	SECTION(cpuidle),
	SECTION(noinstr),
	SECTION(entry),
	SECTION(kprobes),
};

/* A final "*" matches any ending. A clone counts as the function that it was made from. */
static const char *const tracer[] = {
	/* A trampoline calls these outside its recursion guard. */
	"__bpf_prog_enter*",
	"__bpf_prog_exit*",
	"__bpf_tramp_e*",
	"__rcu_read_lock",
	"__rcu_read_unlock",
	"migrate_disable",
	"migrate_enable",
	"___migrate_enable",
	"preempt_count_add",
	"preempt_count_sub",
	"rcu_is_watching",
	"rcu_read_unlock_s*",
	"rcu_preempt_deferred_qs*",
	"rcu_read_lock_*",
	"debug_lockdep_rcu_enabled",
	"__set_cpus_allowed_ptr",
	/* A multi-attach link. */
	"bpf_kprobe_multi_*",
	"kprobe_multi_*",
	"fprobe_*",
	"rethook_*",
	"arch_rethook_*",
	"ftrace_ops_*",
	"arch_ftrace_ops_list_func",
	/* A tracepoint. */
	"__bpf_trace_*",
	"__traceiter_*",
	"bpf_trace_run*",
	/* The programs' helpers. */
	"bpf_get_attach_cookie*",
	"bpf_get_current_task*",
	"bpf_get_func_ip*",
	"bpf_get_smp_processor_id",
	"bpf_ktime_get_ns",
	"bpf_map_delete_elem",
	"bpf_map_lookup_elem",
	"bpf_map_update_elem",
	"bpf_probe_read_*",
	"copy_from_kernel_nofault*",
	"strncpy_from_kernel_nofault",
	"strncpy_from_user_nofault",
	"htab_*",
	"__htab_*",
	"alloc_htab_elem",
	"free_htab_elem",
	"lookup_nulls_elem_raw",
	"pcpu_freelist_*",
	"__pcpu_freelist_*",
	/* The clock. */
	"ktime_get_mono_fast_ns",
	"read_tsc",
	"read_hpet",
	"acpi_pm_read*",
	"jiffies_read",
	"kvm_clock_*",
	"pvclock_clocksource_read*",
	"read_hv_clock_*",
	"xen_clocksource_*",
};

/*
 * These return as another task, on another stack or not where they were called from.
 * A return hook that is never reached makes the next one return to the wrong place.
 */
static const char *const stack_switchers[] = {
	"__switch_to",
	"__restore_processor_state",
	"restore_processor_state",
	"save_processor_state",
	"swsusp_arch_*",
	"machine_kexec",
	"x86_acpi_suspend_lowlevel",
	/* The machine goes to sleep inside these, and wakes up outside them. */
	"x86_acpi_enter_sleep_state",
	"acpi_enter_sleep_state",
	"acpi_hw_legacy_sleep",
	"acpi_hw_extended_sleep",
	"acpi_hw_write*",
	"acpi_write",
	"acpi_os_write_port",
	"acpi_os_write_memory",
	"swsusp_save",
	"copy_data_pages",
};

void hazards_find(struct hazards *hazards, const struct kallsyms *symbols)
{
	*hazards = (struct hazards){};
	for (size_t i = 0; i < symbols->count; i++) {
		const struct kallsym *symbol = &symbols->items[i];

		if (symbol->name[0] != '_' || !strstr(symbol->name, "text"))
			continue;
		if (!strcmp(symbol->name, "_stext"))
			hazards->text.start = symbol->address;
		if (!strcmp(symbol->name, "_etext"))
			hazards->text.end = symbol->address;
		for (size_t j = 0; j < ARRAY_SIZE(sections); j++) {
			if (!strcmp(symbol->name, sections[j].start))
				hazards->forbidden[j].start = symbol->address;
			if (!strcmp(symbol->name, sections[j].end))
				hazards->forbidden[j].end = symbol->address;
		}
	}
	if (!hazards->text.start || !hazards->text.end)
		die("cannot find the bounds of the kernel's text");
	for (size_t j = 0; j < ARRAY_SIZE(sections); j++)
		if (!hazards->forbidden[j].start || !hazards->forbidden[j].end)
			die("cannot find the bounds of the kernel's %s text", sections[j].name);
}

static bool matches(const char *pattern, const char *name)
{
	while (*pattern && *pattern == *name) {
		pattern++;
		name++;
	}
	return *pattern == '*' || (!*pattern && (!*name || *name == '.'));
}

static bool is_among(const struct symbol *symbol, const char *const *patterns, size_t count)
{
	for (size_t i = 0; i < symbol->nr_names; i++)
		for (size_t j = 0; j < count; j++)
			if (matches(patterns[j], symbol->names[i]))
				return true;
	return false;
}

const char *hazard_of(const struct hazards *hazards, const struct symbol *symbol, uint64_t address)
{
	if (!range_has(hazards->text, address))
		return strcmp(symbol->module, "xtrace") ? NULL : "xtrace";
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++)
		if (range_has(hazards->forbidden[i], address))
			return sections[i].name;
	if (symbol->refused)
		return NULL;
	if (is_among(symbol, tracer, ARRAY_SIZE(tracer)))
		return "tracer";
	return is_among(symbol, stack_switchers, ARRAY_SIZE(stack_switchers)) ? "stack" : NULL;
}
