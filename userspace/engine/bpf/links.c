// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/links.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <inttypes.h>
#include <search.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/format.h"
#include "base/memory.h"
#include "engine/bpf/failure.h"
#include "engine/spare.h"

#define MAX_FUNCTIONS 16 /* in a program */
#define MIN_RETURN_HOOKS 4096
#define RETURN_HOOK_SIZE 64

/* Linux 7.3's BPF_TRACE_FENTRY_MULTI and BPF_TRACE_FEXIT_MULTI, which Debian's libbpf lacks. */
static const uint32_t shared_attach_types[NR_SIDES] = { [SIDE_ENTRY] = 59, [SIDE_EXIT] = 60 };

/* What BPF_LINK_CREATE takes for one trampoline. A 32-bit libbpf can misplace the cookie. */
struct link_request {
	uint32_t program, target, attach_type, flags;
	uint32_t btf_id, zero;
	uint64_t cookie;
};

/* The same for shared ones. */
struct shared_link_request {
	uint32_t program, target, attach_type, flags;
	uint64_t btf_ids, cookies;
	uint32_t count, zero;
};

void close_sides(const int fds[NR_SIDES])
{
	for (int side = 0; side < NR_SIDES; side++)
		if (fds[side] >= 0)
			close(fds[side]);
}

/* @last is what the last step of making @pair returned. */
static int keep_if_whole(const struct link_pair *pair, int last)
{
	if (last >= 0)
		return 0;
	close_sides(pair->links);
	close_sides(pair->programs);
	return last;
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

static const struct bpf_program *pattern_for(const struct programs *programs, enum side side,
					     const struct target *targets, size_t count)
{
	const struct recording_bpf *skeleton = programs->skeleton;

	for (size_t i = 0; i < count && side == SIDE_ENTRY; i++)
		if (targets[i].hook.planned)
			return skeleton->progs.planned_entry;
	for (size_t i = 0; i < count; i++)
		if (targets[i].hook.cookie != targets[i].hook.id)
			return side == SIDE_EXIT ? skeleton->progs.full_exit :
						   skeleton->progs.full_entry;
	return side == SIDE_EXIT ? skeleton->progs.basic_exit : skeleton->progs.basic_entry;
}

static int by_offset(const void *one, const void *other)
{
	return (int)((const struct bpf_func_info *)one)->insn_off -
	       (int)((const struct bpf_func_info *)other)->insn_off;
}

/* The kernel wants to be told where each callback begins, which older libbpf does not pass on. */
static size_t find_functions(const struct bpf_program *pattern, const struct btf *btf,
			     struct bpf_func_info functions[MAX_FUNCTIONS])
{
	const struct bpf_insn *insns = bpf_program__insns(pattern);
	size_t count = 1;

	functions[0] = (struct bpf_func_info){
		0, btf__find_by_name_kind(btf, bpf_program__name(pattern), BTF_KIND_FUNC)
	};
	for (size_t i = 0; i < bpf_program__insn_cnt(pattern) && count < MAX_FUNCTIONS; i++) {
		struct bpf_func_info *found = &functions[count];

		if (insns[i].code != (BPF_LD | BPF_IMM | BPF_DW) ||
		    insns[i].src_reg != BPF_PSEUDO_FUNC)
			continue;
		/* They all have one type. */
		*found = (struct bpf_func_info){ i + 1 + insns[i].imm,
						 btf__find_by_name_kind(btf, "take_step",
									BTF_KIND_FUNC) };
		lsearch(found, functions, &count, sizeof(*functions), by_offset);
	}
	qsort(functions, count, sizeof(*functions), by_offset);
	return count;
}

/* Loading the pattern has put the maps' descriptors into its instructions. */
static int load_insns(const struct programs *programs, const struct bpf_program *pattern,
		      const struct bpf_insn *insns, const struct bpf_prog_load_opts *given)
{
	const struct bpf_object *object = programs->skeleton->obj;
	struct bpf_prog_load_opts options = *given;
	struct bpf_func_info functions[MAX_FUNCTIONS];
	size_t count = find_functions(pattern, bpf_object__btf(object), functions);

	if (count > 1) {
		options.prog_btf_fd = bpf_object__btf_fd(object);
		options.func_info = functions;
		options.func_info_cnt = count;
		options.func_info_rec_size = sizeof(*functions);
	}
	return bpf_prog_load(bpf_program__type(pattern), bpf_program__name(pattern), "GPL", insns,
			     bpf_program__insn_cnt(pattern), &options);
}

static int load_copy(const struct programs *programs, const struct bpf_program *pattern,
		     uint32_t attach_type, const char *module, uint32_t btf_id)
{
	int btf = open_btf(module), program;
	LIBBPF_OPTS(bpf_prog_load_opts, options, .attach_btf_obj_fd = btf, .attach_btf_id = btf_id,
		    .expected_attach_type = attach_type);

	if (btf < 0)
		return btf;
	program = load_insns(programs, pattern, bpf_program__insns(pattern), &options);
	if (btf)
		close(btf);
	return program;
}

static int create_link(const void *request, size_t size)
{
	int link = syscall(SYS_bpf, BPF_LINK_CREATE, request, size);

	return link < 0 ? -errno : link;
}

int link_trampoline(struct link_pair *pair, const struct programs *programs,
		    const struct target *target)
{
	static const uint32_t types[NR_SIDES] = {
		[SIDE_ENTRY] = BPF_TRACE_FENTRY, [SIDE_EXIT] = BPF_TRACE_FEXIT
	};
	int last = 0;

	*pair = (struct link_pair){ { -1, -1 }, { -1, -1 } };
	for (int side = 0; side < NR_SIDES && last >= 0; side++)
		last = pair->programs[side] =
			load_copy(programs, pattern_for(programs, side, target, 1), types[side],
				  target->choice->symbol->module, target->btf_id);
	for (int side = 0; side < NR_SIDES && last >= 0; side++) {
		const struct link_request request = {
			.program = pair->programs[side],
			.attach_type = types[side],
			.cookie = target->hook.cookie,
		};

		last = pair->links[side] = create_link(&request, sizeof(request));
	}
	return keep_if_whole(pair, last);
}

static int create_shared_link(int program, enum side side, const struct target *targets,
			      size_t count)
{
	uint64_t *cookies = xcalloc(count, sizeof(*cookies));
	uint32_t *ids = xcalloc(count, sizeof(*ids));
	struct shared_link_request request = {
		.program = program,
		.attach_type = shared_attach_types[side],
		.btf_ids = (uintptr_t)ids,
		.cookies = (uintptr_t)cookies,
		.count = count,
	};
	int link;

	for (size_t i = 0; i < count; i++) {
		ids[i] = targets[i].btf_id;
		cookies[i] = targets[i].hook.cookie;
	}
	link = create_link(&request, sizeof(request));
	free(ids);
	free(cookies);
	return link;
}

int link_shared_trampolines(struct link_pair *pair, const struct programs *programs,
			    const struct target *targets, size_t count)
{
	int last = 0;

	*pair = (struct link_pair){ { -1, -1 }, { -1, -1 } };
	for (int side = 0; side < NR_SIDES && last >= 0; side++)
		last = pair->programs[side] =
			load_copy(programs, pattern_for(programs, side, targets, count),
				  shared_attach_types[side], targets->choice->symbol->module, 0);
	if (last < 0)
		return keep_if_whole(pair, -EOPNOTSUPP);
	for (int side = 0; side < NR_SIDES && last >= 0; side++)
		last = pair->links[side] = create_shared_link(pair->programs[side], side, targets,
							      count);
	return keep_if_whole(pair, last);
}

/*
 * Before Linux 6.14, a link has a pool of two return hooks for each address and possible
 * CPU, and each of those CPUs has room for a pointer to every one. A few sleeping tasks
 * would empty the pool of a short list, so an address is repeated, which hooks it no
 * more often. The pool of a long list can be larger than the memory.
 */
static size_t addresses_to_fill_pool(size_t nr_functions)
{
	uint64_t cpus = MAX(libbpf_num_possible_cpus(), 1), capacity = 1, size;
	uint64_t count = MAX(nr_functions, howmany(MIN_RETURN_HOOKS, 2 * cpus));
	uint64_t hooks = 2 * cpus * count;
	struct spare_memory spare = spare_memory();

	while (capacity < hooks)
		capacity *= 2;
	size = hooks * RETURN_HOOK_SIZE + cpus * capacity * sizeof(void *);
	if (size > spare.bytes / 2)
		die("with %" PRIu64
		    " possible CPUs, BPF's hooks for %zu functions would take %s, more than half of %s; select fewer, or " GET_THE_MODULE,
		    cpus, nr_functions, format_size(size).text, spare_memory_name(spare));
	return count;
}

int link_kprobes(struct link_pair *pair, const struct programs *programs,
		 const struct target *targets, size_t count, bool pools_returns)
{
	const struct recording_bpf *skeleton = programs->skeleton;
	size_t total = pools_returns ? addresses_to_fill_pool(count) : count;
	/* Only 64-bit kernels have such links, whatever this program's long is. */
	uint64_t *addresses = xcalloc(total, sizeof(*addresses));
	/* Unused, but Linux 6.18 oopses when the fdinfo of a link without them is read. */
	__u64 *cookies = xcalloc(total, sizeof(*cookies));
	int last = 0;

	for (size_t i = 0; i < total; i++)
		addresses[i] = targets[i < count ? i : 0].address;
	for (size_t i = 0; i < count && !last; i++)
		last = bpf_map_update_elem(bpf_map__fd(skeleton->maps.kprobed), &targets[i].address,
					   &targets[i].hook.cookie, BPF_ANY);
	*pair = (struct link_pair){ { -1, -1 }, { -1, -1 } };
	for (int side = 0; side < NR_SIDES && last >= 0; side++) {
		bool is_exit = side == SIDE_EXIT;
		LIBBPF_OPTS(bpf_link_create_opts, options,
			    .kprobe_multi = { .flags = is_exit ? BPF_F_KPROBE_MULTI_RETURN : 0,
					      .cnt = total,
					      .addrs = (const unsigned long *)addresses,
					      .cookies = cookies });
		int program = bpf_program__fd(is_exit ? skeleton->progs.multi_exit :
							skeleton->progs.multi_entry);

		last = pair->links[side] = bpf_link_create(program, 0, BPF_TRACE_KPROBE_MULTI,
							   &options);
	}
	free(addresses);
	free(cookies);
	return keep_if_whole(pair, last);
}

/* Before Linux 6.10 such a link has no cookie, so the number goes into the program. */
int link_tracepoint(struct link_pair *pair, const struct programs *programs, const char *name,
		    uint32_t number)
{
	const struct bpf_program *pattern = programs->skeleton->progs.tracepoint_fires;
	size_t count = bpf_program__insn_cnt(pattern);
	struct bpf_insn *insns = xmemdup(bpf_program__insns(pattern), count * sizeof(*insns));
	LIBBPF_OPTS(bpf_prog_load_opts, options);
	int last;

	for (size_t i = 0; i < count; i++)
		if (insns[i].code == (BPF_ALU | BPF_MOV | BPF_K) && insns[i].imm == TRACEPOINT_MARK)
			insns[i].imm = (int32_t)number;
	*pair = (struct link_pair){ { -1, -1 }, { -1, -1 } };
	last = pair->programs[SIDE_ENTRY] = load_insns(programs, pattern, insns, &options);
	if (last >= 0)
		last = pair->links[SIDE_ENTRY] = bpf_raw_tracepoint_open(name, last);
	free(insns);
	return keep_if_whole(pair, last);
}
