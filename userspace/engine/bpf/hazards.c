// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/hazards.h"

#include <string.h>

#include "arch/arch.h"
#include "base/memory.h"

#define SECTION(name, NAME) { #name, "__" #name "_text_start", "__" #name "_text_end" },

static const struct {
	const char *name, *start, *end;
} sections[] = { FORBIDDEN_TEXTS(SECTION) };

_Static_assert(ARRAY_SIZE(sections) == NR_FORBIDDEN_SECTIONS,
	       "struct hazards has a range for each");

/* The architecture adds to this list and the next. */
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
	"jiffies_read",
	NULL,
};

/*
 * These return as another task, on another stack or not where they were called from.
 * A return hook that is never reached makes the next one return to the wrong place.
 */
static const char *const stack_switchers[] = {
	"__switch_to",
	"restore_processor_state",
	"save_processor_state",
	"swsusp_arch_*",
	"machine_kexec",
	/* Hibernation returns from these a second time. */
	"swsusp_save",
	"copy_data_pages",
	NULL,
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

static bool is_among(const struct symbol *symbol, const char *const *globs, const char *const *more)
{
	for (size_t i = 0; i < symbol->nr_names; i++)
		if (name_is_among(globs, symbol->names[i]) || name_is_among(more, symbol->names[i]))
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
	if (is_among(symbol, tracer, arch_running()->tracer_functions))
		return "tracer";
	return is_among(symbol, stack_switchers, arch_running()->stack_switchers) ? "stack" : NULL;
}
