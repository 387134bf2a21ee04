// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/hooks.h"

#include <bpf/bpf.h>
#include <string.h>
#include <sys/resource.h>

#include "base/format.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "engine/bpf/detach.h"
#include "engine/bpf/failure.h"

#define SPARE_DESCRIPTORS 256
#define KERNEL_ENOTSUPP 524

#define MAX_TRAMPOLINES 32
/* The kernel writes the code of each, twice, while it keeps all other BPF from attaching. */
#define MAX_SHARED_TRAMPOLINES 4096

/* Linux 6.7's bpf_link_info for a multi-attach link, which older headers lack. */
struct multi_link_info {
	uint32_t type, id, program_id;
	__aligned_u64 addresses;
	uint32_t count, flags;
	__aligned_u64 missed;
};

struct targets {
	struct target *items;
	size_t count;
};

enum hooking hooking_for(const struct functions *functions, size_t count)
{
	if (count <= MAX_TRAMPOLINES || !functions->multi_attach)
		return HOOK_TRAMPOLINES;
	if (count <= MAX_SHARED_TRAMPOLINES && functions->shares_trampolines)
		return HOOK_SHARED_TRAMPOLINES;
	return HOOK_KPROBES;
}

static union hook hook_for(const struct choice *choice, bool captures)
{
	const struct xtrace_capture *capture = &choice->capture;
	union hook hook = {};

	hook.id = choice->symbol->id;
	hook.under = choice->under;
	hook.planned = !!choice->plan;
	hook.has_condition = choice->plan && choice->plan->nr_tests;
	if (!captures)
		return hook;
	hook.captures = true;
	hook.words = capture->words;
	hook.result_words = capture->result_words;
	hook.result_string = capture->result_string;
	hook.length = capture->length;
	for (unsigned int i = 0; i < capture->words && hook.nr_strings < XTRACE_MAX_STRINGS; i++)
		if (capture->strings >> i & 1)
			hook.strings |= i << STRING_INDEX_BITS * hook.nr_strings++;
	return hook;
}

static void keep_pair(struct hooks *hooks, const struct link_pair *pair,
		      const struct target *targets, size_t count)
{
	*ARRAY_APPEND(hooks->pairs, hooks->nr_pairs) = *pair;
	for (size_t i = 0; i < count; i++)
		*ARRAY_APPEND(hooks->hooked, hooks->nr_hooked) = targets[i].choice;
}

static void add_targets(struct targets *list, const struct target *targets, size_t count)
{
	for (size_t i = 0; i < count; i++)
		*ARRAY_APPEND(list->items, list->count) = targets[i];
}

static void report_refusal(const struct choice *choice, int error)
{
	const char *name = choice->symbol->names[choice->alias], *reason = strerror(error);

	if (error == EBUSY)
		reason = "another tracer has ftrace's one direct call there";
	else if (error == EINVAL || error == EACCES || error == KERNEL_ENOTSUPP)
		reason = "the kernel does not let BPF attach to it";
	if (choice->named || choice->under)
		die("cannot trace %s: %s", name, reason);
	warning("skipped %s: %s", name, reason);
}

static void allow_descriptors(size_t nr_trampolines)
{
	rlim_t needed = nr_trampolines * 2 * NR_SIDES + SPARE_DESCRIPTORS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur >= needed)
		return;
	limit = (struct rlimit){ needed, MAX(needed, limit.rlim_max) };
	if (setrlimit(RLIMIT_NOFILE, &limit))
		die("%zu functions need %llu open files, and the limit cannot be raised: %m",
		    nr_trampolines, (unsigned long long)needed);
}

/* Here and below, what the kernel refuses goes into @rest. */
static void attach_one_by_one(struct hooks *hooks, const struct targets *targets,
			      struct targets *rest)
{
	allow_descriptors(targets->count);
	for (size_t i = 0; i < targets->count && !interrupted(); i++) {
		const struct target *target = &targets->items[i];
		struct link_pair pair;
		int error = -link_trampoline(&pair, hooks->programs, target);

		progress("attaching: %zu of %zu functions", i + 1, targets->count);
		if (!error)
			keep_pair(hooks, &pair, target, 1);
		else if (hooks->functions->multi_attach)
			add_targets(rest, target, 1);
		else if (!interrupted())
			report_refusal(target->choice, error);
	}
}

/*
 * The kernel refuses a whole link for one function, such as do_exit(), and does not say
 * which. It does so before it patches anything, so halving the list finds that one quickly.
 */
static void attach_shared(struct hooks *hooks, const struct target *targets, size_t count,
			  struct targets *rest)
{
	size_t span = count;

	while (count && !interrupted()) {
		struct link_pair pair;
		int error = -link_shared_trampolines(&pair, hooks->programs, targets, span);

		if ((error == EINVAL || error == ENOENT) && span > 1) {
			span /= 2;
			continue;
		}
		if (error)
			add_targets(rest, targets, span);
		else
			keep_pair(hooks, &pair, targets, span);
		targets += span;
		span = count -= span;
	}
}

static int by_module(const void *left, const void *right)
{
	const struct target *a = left, *b = right;

	return strcmp(a->choice->symbol->module, b->choice->symbol->module);
}

static void attach_by_module(struct hooks *hooks, struct targets *targets, struct targets *rest)
{
	const struct target *end = targets->items + targets->count, *next;

	progress("attaching to %zu function%s at once", targets->count, plural(targets->count));
	qsort(targets->items, targets->count, sizeof(*targets->items), by_module);
	for (const struct target *first = targets->items; first < end; first = next) {
		for (next = first + 1; next < end && !by_module(first, next);)
			next++;
		attach_shared(hooks, first, next - first, rest);
	}
}

/* What a kprobe costs grows with its link, so it has to be measured on that very link. */
static void add_dummy(const struct hooks *hooks, struct targets *targets, bool captures)
{
	struct target dummy = { .hook = { .id = DUMMY_ID, .captures = captures } };

	if (!hooks->dummy)
		return;
	dummy.address = hooks->functions->addresses[hooks->dummy->id - 1];
	for (size_t i = 0; i < targets->count; i++)
		if (targets->items[i].address == dummy.address)
			return;
	add_targets(targets, &dummy, 1);
}

static void attach_kprobes(struct hooks *hooks, struct targets *targets, bool captures)
{
	size_t count = targets->count;
	struct link_pair pair;
	int error;

	progress("attaching to %zu function%s at once", targets->count, plural(targets->count));
	add_dummy(hooks, targets, captures);
	error = -link_kprobes(&pair, hooks->programs, targets->items, targets->count,
			      hooks->functions->pools_returns);
	if (error)
		die("cannot attach BPF to %zu function%s: %s; was a module unloaded meanwhile?",
		    count, plural(count), strerror(error));
	keep_pair(hooks, &pair, targets->items, count);
	hooks->nr_kprobed = count;
}

bool hooks_attach(struct hooks *hooks, const struct choices *choices, bool captures,
		  enum hooking hooking)
{
	const struct functions *functions = hooks->functions;
	struct targets trampolines = {}, kprobes = {};

	for (size_t i = 0; i < choices->count && !interrupted(); i++) {
		const struct choice *choice = &choices->items[i];
		struct target target = { .choice = choice,
					 .hook = hook_for(choice, captures),
					 .address = functions->addresses[choice->symbol->id - 1] };
		const char *refused;

		/* A task that missed its way out of --under, behind any other hook, would stay in. */
		if (hooking == HOOK_TRAMPOLINES ||
		    (hooking == HOOK_SHARED_TRAMPOLINES && !choice->under))
			target.btf_id = trampoline_target(functions->catalog, choice->symbol,
							  &refused);
		if (target.btf_id || functions->multi_attach)
			add_targets(target.btf_id ? &trampolines : &kprobes, &target, 1);
		else
			report_refusal(choice, EINVAL);
	}
	if (hooking == HOOK_TRAMPOLINES)
		attach_one_by_one(hooks, &trampolines, &kprobes);
	else if (trampolines.count)
		attach_by_module(hooks, &trampolines, &kprobes);
	if (kprobes.count && !interrupted())
		attach_kprobes(hooks, &kprobes, captures);
	free(trampolines.items);
	free(kprobes.items);
	progress_clear();
	return !interrupted();
}

void hooks_attach_tracepoints(struct hooks *hooks, const struct engine_request *request)
{
	for (uint32_t i = 0; i < request->nr_tracepoints; i++) {
		const char *name = request->tracepoints[i].name;
		int error =
			-link_tracepoint(ARRAY_APPEND(hooks->tracepoints, hooks->nr_tracepoints),
					 hooks->programs, name, i);

		if (error)
			die("cannot attach BPF to the tracepoint %s: %s", name, strerror(error));
	}
}

void hooks_remove_links(struct hooks *hooks)
{
	for (; hooks->nr_tracepoints; hooks->nr_tracepoints--) {
		close_sides(hooks->tracepoints[hooks->nr_tracepoints - 1].links);
		close_sides(hooks->tracepoints[hooks->nr_tracepoints - 1].programs);
	}
	for (size_t i = 0; i < hooks->nr_pairs; i++)
		close_sides(hooks->pairs[i].programs);
	detach_links(hooks->pairs, hooks->nr_pairs);
	hooks->nr_pairs = 0;
}

void hooks_detach(struct hooks *hooks)
{
	hooks_remove_links(hooks);
	free(hooks->tracepoints);
	free(hooks->pairs);
	free(hooks->hooked);
}

static uint64_t program_misses(int program)
{
	struct bpf_prog_info info = {};
	uint32_t size = sizeof(info);

	if (bpf_obj_get_info_by_fd(program, &info, &size))
		bpf_die("count the events that were missed");
	return info.recursion_misses;
}

static uint64_t multi_link_misses(int link)
{
	struct multi_link_info info = {};
	uint32_t size = sizeof(info);

	if (bpf_obj_get_info_by_fd(link, &info, &size))
		bpf_die("count the events that were missed");
	return info.missed;
}

struct misses hooks_misses(const struct hooks *hooks)
{
	const struct recording_bpf *skeleton = hooks->programs->skeleton;
	struct misses misses = {};
	struct bpf_program *program;

	bpf_object__for_each_program(program, skeleton->obj) {
		uint64_t *count = program == skeleton->progs.multi_exit ? &misses.exits :
									  &misses.all;

		if (bpf_program__autoload(program))
			*count += program_misses(bpf_program__fd(program));
	}
	for (size_t i = 0; i < hooks->nr_tracepoints; i++)
		misses.all += program_misses(hooks->tracepoints[i].programs[SIDE_ENTRY]);
	for (size_t i = 0; i < hooks->nr_pairs; i++) {
		const struct link_pair *pair = &hooks->pairs[i];

		if (pair->programs[SIDE_EXIT] >= 0) {
			misses.exits += program_misses(pair->programs[SIDE_EXIT]);
			misses.all += program_misses(pair->programs[SIDE_ENTRY]);
		} else {
			misses.all += multi_link_misses(pair->links[SIDE_EXIT]) +
				      multi_link_misses(pair->links[SIDE_ENTRY]);
		}
	}
	misses.all += misses.exits;
	return misses;
}
