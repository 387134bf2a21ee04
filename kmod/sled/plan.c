// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a function's exits in its live text. Whatever is not understood fails the
 * whole plan: a return hook is slow, but an exit that is missed is a wrong number.
 */
#include "compat/kprobes.h"
#include "sled/catalog.h"
#include "sled/lookup.h"
#include "sled/plan.h"
#include "sled/xray.h"

static bool add_site(struct plan *plan, struct site site)
{
	if (!site.address || plan->nr_sites == PLAN_MAX_SITES || xtrace_arch_site_has_kprobe(&site))
		return false;
	plan->sites[plan->nr_sites++] = site;
	return true;
}

static bool add_cold_part(struct plan *plan, const struct cold_part *cold)
{
	unsigned int i;

	for (i = 0; i < plan->nr_cold_parts; i++)
		if (plan->cold_parts[i] == cold)
			return true;
	if (i == PLAN_MAX_COLD_PARTS || cold->has_variable_tail)
		return false;
	plan->cold_parts[plan->nr_cold_parts++] = cold;
	return true;
}

static bool add_label(struct plan *plan, unsigned long address)
{
	/* A site then covers no other instruction. */
	if (ARCH_FIXED_WIDTH)
		return true;
	if (plan->nr_labels == PLAN_MAX_LABELS)
		return false;
	plan->labels[plan->nr_labels++] = address;
	return true;
}

/*
 * What looks like the padding of a site can be a no-op that a branch leads to, after the kernel
 * has rewritten a conditional indirect jump. A jump written over it would be entered in the middle.
 */
static bool a_site_covers_a_label(const struct plan *plan)
{
	const struct site *site;
	unsigned int i;

	for (site = plan->sites; site < plan->sites + plan->nr_sites; site++)
		for (i = 0; i < plan->nr_labels; i++)
			if (plan->labels[i] > site->address &&
			    plan->labels[i] < site->address + ARCH_JUMP_SIZE)
				return true;
	return false;
}

/* The function that a jump to @target calls, if it is a call. */
static const struct function *callee_at(unsigned long target)
{
	const struct function *callee = xtrace_catalog_function_at(target);

	return callee && target <= max(callee->text.start, callee->tracee.entry) ? callee : NULL;
}

/*
 * A file's alternatives and fixups can lie behind its last function, and seem part of it. Their
 * branches lead back into the functions that they are for.
 */
static bool is_trailing(const struct function *function, const struct branch *branch)
{
	return ARCH_CODE_TRAILS && branch->flow == FLOW_JUMP &&
	       branch->target < function->text.start &&
	       xtrace_object_function_at(function->object, branch->target) &&
	       !callee_at(branch->target);
}

static bool add_exit(struct plan *plan, const struct branch *branch)
{
	struct site site = { .address = branch->site,
			     .resume = branch->target,
			     .reg = branch->reg };
	const struct function *callee;

	switch (branch->flow) {
	case FLOW_RETURN:
		site.kind = SITE_RETURN;
		break;
	case FLOW_REGISTER:
		/* Only the frame tells it from a computed goto. */
		if (!ARCH_KNOWS_FRAMES)
			return false;
		site.kind = SITE_INDIRECT_TAIL;
		break;
	case FLOW_JUMP:
		callee = callee_at(branch->target);
		if (!callee)
			return false;
		site.kind = SITE_TAIL;
		site.callee = callee->tracee.id;
		break;
	default:
		return false;
	}
	return add_site(plan, site);
}

static bool take_branch(struct plan *plan, const struct branch *branch)
{
	const struct function *function = plan->function;
	const struct cold_part *cold;

	/*
	 * The fentry site is ftrace's. It is a jump while a BPF fexit program is attached. Nothing
	 * before it can leave the function, whatever a kprobe has put there.
	 */
	if (branch->address >= function->text.start && branch->address <= function->tracee.entry)
		return true;
	/* A kprobe hides the instruction, and if it is optimized runs a copy of several. */
	if (kprobe_at(branch->address))
		return false;
	if (branch->flow == FLOW_TRAP)
		return true;

	if (span_has(&function->text, branch->target) && branch->target > function->tracee.entry)
		return add_label(plan, branch->target);
	cold = xtrace_object_cold_part_at(function->object, branch->target);
	if (cold)
		return add_cold_part(plan, cold) && add_label(plan, branch->target);
	if (is_trailing(function, branch))
		return true;

	switch (xtrace_arch_frame_at(branch->address, function->object->module)) {
	case FRAME_UNKNOWN:
		return true;
	case FRAME_IN_USE:
		/* A jump table. */
		return branch->flow == FLOW_REGISTER || branch->flow == FLOW_MEMORY;
	default:
		return add_exit(plan, branch);
	}
}

/* Its cold part, if it has one, is known only by the jumps that lead there. */
static bool needs_whole_sweep(const struct function *function)
{
	return function->cold && function->cold->parents != 1;
}

/* An exit needs an empty frame, so most of a function need not be decoded. */
static bool take_branches(struct plan *plan, const struct span *text)
{
	const struct module *mod = plan->function->object->module;
	unsigned long address = text->start, next;
	struct branch branch;
	int found;

	do {
		next = address;
		if (!needs_whole_sweep(plan->function))
			next = xtrace_arch_skip_body(address, text->end, mod);
		if (next != address && next < text->end && xtrace_arch_kprobe_reaches(next))
			return false;
		address = next;
		found = xtrace_arch_next_branch(&address, text->end, &branch);
		if (found > 0 && !take_branch(plan, &branch))
			return false;
	} while (found > 0);

	/* Padding need not decode. */
	return !found || xtrace_arch_frame_at(address, mod) == FRAME_UNKNOWN;
}

static bool sweep(struct plan *plan, const struct span *text)
{
	bool understood = arch_begin_sweep(text->start, text->end) && take_branches(plan, text);

	arch_end_sweep();
	return understood;
}

static bool plan_stock(struct plan *plan)
{
	const struct function *function = plan->function;
	struct module *mod = function->object->module;
	unsigned int i;

	/* A livepatch's jumps are relocated whenever a module that it patches comes or goes. */
	if (mod && is_livepatch_module(mod))
		return false;
	/* The kernel would write over our jump when the target changes. */
	if (function->has_variable_tail ||
	    xtrace_arch_frame_at(function->tracee.entry, mod) != FRAME_EMPTY)
		return false;

	if (function->cold && !needs_whole_sweep(function) && !add_cold_part(plan, function->cold))
		return false;
	if (!sweep(plan, &function->text))
		return false;
	for (i = 0; i < plan->nr_cold_parts; i++)
		if (!sweep(plan, &plan->cold_parts[i]->text))
			return false;
	return !a_site_covers_a_label(plan);
}

/* A tail sled is followed by the jump, which stays as it is. */
static bool describe_tail_sled(const struct function *function, struct site *site)
{
	unsigned long address = site->resume;
	const struct function *callee = NULL;
	struct branch jump;

	if (xtrace_arch_next_branch(&address, function->text.end, &jump) <= 0 ||
	    jump.flow == FLOW_TRAP || jump.flow == FLOW_MEMORY)
		return false;

	if (jump.flow == FLOW_JUMP && !function->has_variable_tail)
		callee = callee_at(jump.target);
	site->kind = jump.flow == FLOW_REGISTER ? SITE_INDIRECT_TAIL : SITE_TAIL;
	site->callee = callee ? callee->tracee.id : ID_UNKNOWN;
	site->reg = jump.reg;
	return true;
}

/* On some architectures, Clang calls every sled at a function's end an exit. */
static bool is_tail_sled(const struct function *function, const struct xray_sled *sled)
{
	unsigned long address = xray_sled_address(sled) + ARCH_XRAY_SLED_SIZE;
	struct branch next;

	return sled->kind == XRAY_TAIL ||
	       xtrace_arch_next_branch(&address, function->text.end, &next) <= 0 ||
	       next.flow != FLOW_RETURN;
}

static bool add_exit_behind(struct plan *plan, unsigned long address)
{
	struct branch exit;

	return xtrace_arch_next_branch(&address, plan->function->text.end, &exit) > 0 &&
	       add_exit(plan, &exit);
}

static bool add_sled(struct plan *plan, const struct xray_sled *sled)
{
	const struct function *function = plan->function;
	struct site site = { .address = xray_sled_address(sled) };
	bool is_entry = sled->kind == XRAY_ENTRY || sled->kind == XRAY_ENTRY_ARGUMENT;

	site.resume = site.address + ARCH_XRAY_SLED_SIZE;
	site.kind = is_entry ? SITE_ENTRY : SITE_RETURN;
	if (is_entry != !plan->nr_sites || !span_has(&function->text, site.address) ||
	    !span_has(&function->text, site.resume) ||
	    !xtrace_arch_xray_sled_is_idle(site.address) ||
	    xtrace_arch_frame_at(site.address, function->object->module) == FRAME_IN_USE)
		return false;

	/* The stub of an exit sled returns in place of the instruction behind it. */
	if (!is_entry && kprobe_at(site.resume))
		return false;
	if (!is_entry && !ARCH_SLEDS_END_FRAMES)
		return add_exit_behind(plan, site.resume);
	if (!is_entry && is_tail_sled(function, sled) && !describe_tail_sled(function, &site))
		return false;
	return add_site(plan, site);
}

static bool plan_xray(struct plan *plan)
{
	unsigned int i;

	for (i = 0; i < plan->function->nr_sleds; i++)
		if (!add_sled(plan, &plan->function->sleds[i]))
			return false;
	return true;
}

/* Returns false if sites cannot close @function. */
bool xtrace_plan_function(struct plan *plan, const struct function *function)
{
	assert_kernel_lock(kprobe_mutex);
	assert_kernel_lock(text_mutex);

	plan->function = function;
	plan->nr_cold_parts = 0;
	plan->nr_sites = 0;
	plan->nr_labels = 0;
	return function->nr_sleds ? plan_xray(plan) : plan_stock(plan);
}
