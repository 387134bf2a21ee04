// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/hooks.h"

#include <bpf/bpf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/format.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "engine/bpf/detach.h"
#include "engine/bpf/failure.h"
#include "engine/machine.h"

#define SPARE_DESCRIPTORS 256
#define KERNEL_ENOTSUPP 524

#define MIN_RETURN_HOOKS 4096
#define RETURN_HOOK_SIZE 64

/* Linux 6.7's bpf_link_info for a multi-attach link, which older headers lack. */
struct multi_link_info {
	uint32_t type, id, program_id;
	uint64_t addresses;
	uint32_t count, flags;
	uint64_t missed;
};

/* The functions for one pair of multi-attach links. */
struct batch {
	unsigned long *addresses;
	__u64 *cookies;
	size_t count;
};

static union hook hook_for(const struct choice *choice, bool captures)
{
	const struct xtrace_capture *capture = &choice->capture;
	union hook hook = {};

	hook.id = choice->symbol->id;
	hook.under = choice->under;
	if (!captures)
		return hook;
	hook.captures = true;
	hook.words = capture->words;
	hook.result_words = capture->result_words;
	hook.result_string = capture->result_string;
	for (unsigned int i = 0; i < capture->words && hook.nr_strings < XTRACE_MAX_STRINGS; i++)
		if (capture->strings >> i & 1)
			hook.strings |= i << STRING_INDEX_BITS * hook.nr_strings++;
	return hook;
}

/* A descriptor of a module's BTF as the kernel holds it; 0 stands for the core's. */
static int open_btf(const char *module)
{
	uint32_t id = 0;

	if (!strcmp(module, CORE_MODULE))
		return 0;
	while (!bpf_btf_get_next_id(id, &id)) {
		char name[64] = "";
		struct bpf_btf_info info = { .name = (uintptr_t)name, .name_len = sizeof(name) };
		uint32_t size = sizeof(info);
		int fd = bpf_btf_get_fd_by_id(id);

		if (fd < 0)
			continue;
		if (!bpf_obj_get_info_by_fd(fd, &info, &size) && info.kernel_btf &&
		    !strcmp(name, module))
			return fd;
		close(fd);
	}
	return -errno;
}

static int load_copy(const struct bpf_program *pattern, int btf, uint32_t target)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options, .attach_btf_obj_fd = btf, .attach_btf_id = target,
		    .expected_attach_type = bpf_program__expected_attach_type(pattern));

	/* Loading the pattern has put the maps' descriptors into its instructions. */
	return bpf_prog_load(BPF_PROG_TYPE_TRACING, bpf_program__name(pattern), "GPL",
			     bpf_program__insns(pattern), bpf_program__insn_cnt(pattern), &options);
}

static void close_all(const int *fds)
{
	for (int side = 0; side < NR_SIDES; side++)
		if (fds[side] >= 0)
			close(fds[side]);
}

/* Returns 0 or -errno. */
static int attach_trampoline(struct hooks *hooks, const struct symbol *symbol, uint32_t target,
			     union hook hook)
{
	const struct recording_bpf *skeleton = hooks->programs->skeleton;
	bool plain = hook.cookie == hook.id;
	const struct bpf_program *patterns[NR_SIDES] = {
		[SIDE_ENTRY] = plain ? skeleton->progs.plain_entry : skeleton->progs.full_entry,
		[SIDE_EXIT] = plain ? skeleton->progs.plain_exit : skeleton->progs.full_exit,
	};
	LIBBPF_OPTS(bpf_link_create_opts, options, .tracing.cookie = hook.cookie);
	struct link_pair pair = { { -1, -1 }, { -1, -1 } };
	int btf = open_btf(symbol->module), last = btf;

	for (int side = 0; side < NR_SIDES && last >= 0; side++)
		last = pair.programs[side] = load_copy(patterns[side], btf, target);
	for (int side = 0; side < NR_SIDES && last >= 0; side++)
		last = pair.links[side] =
			bpf_link_create(pair.programs[side], 0,
					bpf_program__expected_attach_type(patterns[side]),
					&options);
	if (btf > 0)
		close(btf);
	if (last < 0) {
		close_all(pair.links);
		close_all(pair.programs);
		return last;
	}
	*ARRAY_APPEND(hooks->pairs, hooks->nr_pairs) = pair;
	return 0;
}

static void batch_add(struct batch *batch, unsigned long address, __u64 cookie)
{
	size_t count = batch->count;

	*ARRAY_APPEND(batch->addresses, count) = address;
	*ARRAY_APPEND(batch->cookies, batch->count) = cookie;
}

/*
 * Before Linux 6.14, a link has a pool of two return hooks for each address and possible
 * CPU, and each of those CPUs has room for a pointer to every one. A few sleeping tasks
 * would empty the pool of a short list, so an address is repeated, which hooks it no
 * more often. The pool of a long list can be larger than the memory.
 */
static void fit_return_hooks(struct batch *batch)
{
	uint64_t cpus = MAX(libbpf_num_possible_cpus(), 1), hooks, capacity = 1, size;

	while ((hooks = 2 * cpus * batch->count) < MIN_RETURN_HOOKS)
		batch_add(batch, batch->addresses[0], batch->cookies[0]);
	while (capacity < hooks)
		capacity *= 2;
	size = hooks * RETURN_HOOK_SIZE + cpus * capacity * sizeof(void *);
	if (size > machine_spare_memory() / 2)
		die("with %" PRIu64
		    " possible CPUs, BPF's hooks for %zu functions would take %s, more than half of the free memory; select fewer, or " GET_THE_MODULE,
		    cpus, batch->count, format_size(size).text);
}

static void attach_batch(struct hooks *hooks, struct batch *batch)
{
	const struct recording_bpf *skeleton = hooks->programs->skeleton;
	struct link_pair pair = { .programs = { -1, -1 } };
	size_t count = batch->count;

	if (hooks->functions->pools_returns)
		fit_return_hooks(batch);
	progress("attaching to %zu function%s at once", count, plural(count));
	for (int side = 0; side < NR_SIDES; side++) {
		bool is_exit = side == SIDE_EXIT;
		LIBBPF_OPTS(bpf_link_create_opts, options,
			    .kprobe_multi = { .flags = is_exit ? BPF_F_KPROBE_MULTI_RETURN : 0,
					      .cnt = batch->count,
					      .addrs = batch->addresses,
					      .cookies = batch->cookies });
		int program = bpf_program__fd(is_exit ? skeleton->progs.multi_exit :
							skeleton->progs.multi_entry);

		pair.links[side] = bpf_link_create(program, 0, BPF_TRACE_KPROBE_MULTI, &options);
		if (pair.links[side] < 0)
			die("cannot attach BPF to %zu function%s: %m; was a module unloaded meanwhile?",
			    count, plural(count));
	}
	*ARRAY_APPEND(hooks->pairs, hooks->nr_pairs) = pair;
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

bool hooks_attach(struct hooks *hooks, const struct choices *choices, bool captures, bool multi)
{
	const struct functions *functions = hooks->functions;
	struct batch batch = {};

	allow_descriptors(multi ? 0 : choices->count);
	for (size_t i = 0; i < choices->count && !interrupted(); i++) {
		const struct choice *choice = &choices->items[i];
		const struct symbol *symbol = choice->symbol;
		union hook hook = hook_for(choice, captures);
		const char *refused;
		uint32_t target = multi ? 0 :
					  trampoline_target(functions->catalog, symbol, &refused);
		int error = target ? -attach_trampoline(hooks, symbol, target, hook) : EINVAL;

		if (target)
			progress("attaching: %zu of %zu functions", i + 1, choices->count);
		if (error && functions->multi_attach) {
			batch_add(&batch, functions->addresses[symbol->id - 1], hook.cookie);
		} else if (error) {
			if (!interrupted())
				report_refusal(choice, error);
			continue;
		}
		*ARRAY_APPEND(hooks->hooked, hooks->nr_hooked) = choice;
	}
	if (batch.count && !interrupted())
		attach_batch(hooks, &batch);
	free(batch.addresses);
	free(batch.cookies);
	progress_clear();
	return !interrupted();
}

void hooks_detach(struct hooks *hooks)
{
	for (size_t i = 0; i < hooks->nr_pairs; i++)
		close_all(hooks->pairs[i].programs);
	detach_links(hooks->pairs, hooks->nr_pairs);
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
