// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/programs.h"

#include <bpf/bpf.h>
#include <glob.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/memory.h"
#include "engine/bpf/failure.h"
#include "engine/bpf/plans.h"
#include "engine/spare.h"

#define DEFAULT_RING_SIZE (16UL << 20)
#define MAX_RING_SIZE (256UL << 20) /* the verifier allows offsets below 512 MiB */
#define DEFAULT_MEMORY_SHARE 16	    /* by default, rings take at most 1/16 of what is free */
#define MIN_KPROBED 8192

#define CPU_DIRECTORY "/sys/devices/system/cpu/cpu"

/* Those that are present; there may be hundreds more that are possible. */
static unsigned int count_cpus(void)
{
	unsigned long count = 1;
	glob_t found;

	if (glob(CPU_DIRECTORY "[0-9]*", GLOB_NOSORT, NULL, &found))
		die("cannot count the CPUs: there is no " CPU_DIRECTORY "0");
	for (size_t i = 0; i < found.gl_pathc; i++)
		count = MAX(count,
			    strtoul(found.gl_pathv[i] + strlen(CPU_DIRECTORY), NULL, 10) + 1);
	globfree(&found);
	return count;
}

/* Every CPU has a ring, and the kernel clears them all, so they do not grow with the selection. */
uint64_t programs_default_ring_size(const struct xtrace_config *config, size_t functions)
{
	(void)config, (void)functions;
	return spare_buffer_size(DEFAULT_RING_SIZE, count_cpus(), DEFAULT_MEMORY_SHARE);
}

/* Asking a map for more memory than there is would wake the OOM killer rather than fail. */
static size_t choose_ring_size(uint64_t asked, unsigned int nr_rings)
{
	struct spare_memory spare = spare_memory();
	uint64_t room = spare.bytes / nr_rings, size = XTRACE_MIN_BUFFER;

	if (asked > MAX_RING_SIZE)
		die("-m %s: the BPF engine's buffers hold at most %s; for more, " GET_THE_MODULE,
		    format_size(asked).text, format_size(MAX_RING_SIZE).text);
	while (size < asked)
		size *= 2;
	if (size > room / 2)
		die("buffers of %s for %u CPU%s would take more than half of %s; give a smaller -m",
		    format_size(size).text, nr_rings, plural(nr_rings), spare_memory_name(spare));
	return size;
}

static size_t ring_stride(const struct programs *programs)
{
	return sizeof(struct ring) + programs->ring_size + RING_SPILL;
}

struct ring *programs_ring(const struct programs *programs, unsigned int cpu)
{
	return programs->rings + cpu * ring_stride(programs);
}

static struct settings settings_for(const struct engine_request *request, size_t ring_size)
{
	const struct xtrace_config *config = &request->config;
	struct settings settings = {
		.ring_size = ring_size,
		.by_cgroup = !!(config->flags & XTRACE_RECORD_CGROUP),
		.by_process = config->nr_pids > 0,
		.captures = config->flags & XTRACE_RECORD_ARGS,
		.with_others = config->flags & XTRACE_RECORD_SCHEDULER,
	};

	for (size_t i = 0; i < request->choices.count; i++) {
		const struct choice *choice = &request->choices.items[i];

		settings.by_under |= choice->under;
		settings.planned |= !!choice->plan;
		settings.has_conditions |= choice->plan && choice->plan->nr_tests;
	}
	return settings;
}

static uint64_t cgroup_id(int fd)
{
	struct stat cgroup;

	if (fstat(fd, &cgroup))
		die("cannot examine the cgroup: %m");
	return cgroup.st_ino;
}

static void load(struct programs *programs, const struct engine_request *request,
		 const struct functions *functions)
{
	struct settings settings = settings_for(request, programs->ring_size);
	struct recording_bpf *skeleton = recording_bpf__open();
	struct bpf_program *program;
	struct plans plans;

	if (!skeleton)
		bpf_die("open the BPF programs");
	settings.return_hook = functions->return_hook;
	settings.text = functions->text;
	settings.high_memory = functions->high_memory;
	settings.vmemmap_base = functions->vmemmap_base;
	skeleton->rodata->settings = settings;
	bpf_map__set_max_entries(skeleton->maps.rings, programs->nr_rings);
	bpf_map__set_value_size(skeleton->maps.rings, ring_stride(programs));
	bpf_map__set_max_entries(skeleton->maps.roots, MAX(request->config.nr_pids, 1));
	/* One more for the function whose cost is measured; and sparse, so that all cost the same. */
	bpf_map__set_max_entries(skeleton->maps.kprobed,
				 MAX(request->choices.count + 1, MIN_KPROBED));
	plans_gather(&plans, request);
	plans_size_maps(&plans, skeleton, programs->nr_rings);
	if (plans.count && !settings.high_memory)
		die("BPF follows pointers only in a kernel with CONFIG_KALLSYMS_ALL; " GET_THE_MODULE);
	if (!settings.has_conditions)
		bpf_map__set_max_entries(skeleton->maps.accepted, 1);
	if (!settings.by_under)
		bpf_map__set_max_entries(skeleton->maps.inside, 1);
	bpf_program__set_autoload(skeleton->progs.planned_entry, settings.planned);
	bpf_program__set_autoload(skeleton->progs.tracepoint_fires, request->nr_tracepoints);
	bpf_program__set_autoload(skeleton->progs.multi_entry, functions->multi_attach);
	bpf_program__set_autoload(skeleton->progs.multi_exit, functions->multi_attach);
	bpf_program__set_autoload(skeleton->progs.task_forks,
				  settings.by_process || settings.with_others);
	bpf_program__set_autoload(skeleton->progs.task_migrates, settings.with_others);
	bpf_program__set_autoload(skeleton->progs.softirq_is_raised, settings.with_others);
	bpf_program__set_autoload(skeleton->progs.task_moves, settings.by_cgroup);
	bpf_program__set_autoload(skeleton->progs.cgroup_goes, settings.by_cgroup);
	bpf_program__set_autoload(skeleton->progs.cgroup_comes, settings.by_cgroup);
	bpf_program__set_autoload(skeleton->progs.find_roots, settings.by_process);
	bpf_object__for_each_program(program, skeleton->obj) {
		enum bpf_attach_type type = bpf_program__expected_attach_type(program);

		/* hooks.c attaches these. */
		if (type == BPF_TRACE_FENTRY || type == BPF_TRACE_FEXIT ||
		    type == BPF_TRACE_KPROBE_MULTI)
			bpf_program__set_autoattach(program, false);
	}
	if (recording_bpf__load(skeleton))
		bpf_die("load the BPF programs");
	plans_store(&plans, skeleton);
	programs->skeleton = skeleton;
	programs->state = &skeleton->bss->state;
	programs->state->unpinned = UINT32_MAX;
	if (settings.by_cgroup)
		programs->state->cgroup = cgroup_id(request->config.cgroup_fd);
}

static void map_rings(struct programs *programs, const struct xtrace_config *config)
{
	const uint8_t *cpus = (const void *)(uintptr_t)config->cpus;

	programs->rings = mmap(NULL, programs->nr_rings * ring_stride(programs),
			       PROT_READ | PROT_WRITE, MAP_SHARED,
			       bpf_map__fd(programs->skeleton->maps.rings), 0);
	if (programs->rings == MAP_FAILED)
		die("cannot map the buffers: %m");
	for (unsigned int cpu = 0; config->cpus_size && cpu < programs->nr_rings; cpu++)
		programs_ring(programs, cpu)->filtered = cpu / 8 >= config->cpus_size ||
							 !(cpus[cpu / 8] >> cpu % 8 & 1);
}

static void attach_vector(struct programs *programs, const struct bpf_program *program,
			  const char *vector, const char *side)
{
	char *tracepoint = xasprintf("%s_%s", vector, side);
	struct bpf_link *link = bpf_program__attach_raw_tracepoint(program, tracepoint);

	/* Which vectors there are depends on the kernel's configuration. */
	if (!link && errno != ENOENT)
		bpf_die("follow interrupts");
	*ARRAY_APPEND(programs->vectors, programs->nr_vectors) = link;
	free(tracepoint);
}

static void follow_processes(const struct programs *programs, const struct xtrace_config *config)
{
	const uint32_t *pids = (const void *)(uintptr_t)config->pids;
	const struct recording_bpf *skeleton = programs->skeleton;

	for (uint32_t i = 0; i < config->nr_pids; i++) {
		uint32_t root = !i && config->flags & XTRACE_RECORD_ON_EXEC ? ROOT_ON_EXEC :
									      ROOT_NOW;

		if (bpf_map_update_elem(bpf_map__fd(skeleton->maps.roots), &pids[i], &root,
					BPF_ANY))
			bpf_die("name the processes to follow");
	}
	/* The walk goes by id, and once ids have wrapped a child may come before its parent. */
	do {
		int fd = bpf_iter_create(bpf_link__fd(skeleton->links.find_roots));
		char nothing;

		programs->state->found = 0;
		while (fd < 0 || read(fd, &nothing, 1))
			if (fd < 0 || (errno != EAGAIN && errno != EINTR))
				bpf_die("find the processes to follow");
		close(fd);
	} while (programs->state->found);
}

static void introduce_recorder(struct programs *programs)
{
	LIBBPF_OPTS(bpf_test_run_opts, here);
	uint64_t before = monotonic_ns(), after, theirs;

	if (bpf_prog_test_run_opts(bpf_program__fd(programs->skeleton->progs.introduce), &here))
		bpf_die("run a BPF program");
	after = monotonic_ns();
	theirs = programs->state->introduced_at;
	/* A time namespace shifts this process's clock, and not the programs'. */
	if (theirs < before || theirs > after)
		programs->clock_offset = theirs - after;
}

uint64_t programs_now(const struct programs *programs)
{
	return monotonic_ns() + programs->clock_offset;
}

void programs_open(struct programs *programs, const struct engine_request *request,
		   const struct functions *functions)
{
	struct recording_bpf *skeleton;

	programs->nr_rings = count_cpus();
	programs->ring_size = choose_ring_size(request->config.buffer_size, programs->nr_rings);
	load(programs, request, functions);
	skeleton = programs->skeleton;
	map_rings(programs, &request->config);

	introduce_recorder(programs);
	if (recording_bpf__attach(skeleton))
		bpf_die("follow the scheduler");
	for (const char *const *vector = arch_running()->vectors; *vector; vector++) {
		attach_vector(programs, skeleton->progs.vector_exit, *vector, "exit");
		attach_vector(programs, skeleton->progs.vector_enter, *vector, "entry");
	}
	if (request->config.nr_pids)
		follow_processes(programs, &request->config);
}

void programs_close(struct programs *programs)
{
	for (size_t i = 0; i < programs->nr_vectors; i++)
		bpf_link__destroy(programs->vectors[i]);
	free(programs->vectors);
	munmap(programs->rings, programs->nr_rings * ring_stride(programs));
	recording_bpf__destroy(programs->skeleton);
}

void programs_refresh(const struct programs *programs, unsigned int cpu)
{
	LIBBPF_OPTS(bpf_test_run_opts, there, .flags = BPF_F_TEST_RUN_ON_CPU, .cpu = cpu);

	if (bpf_prog_test_run_opts(bpf_program__fd(programs->skeleton->progs.refresh), &there) &&
	    errno != ENXIO)
		bpf_die("run a BPF program on each CPU");
}

void programs_set_phase(const struct programs *programs, enum phase phase)
{
	__atomic_store_n(&programs->state->phase, phase, __ATOMIC_SEQ_CST);
	for (unsigned int cpu = 0; cpu < programs->nr_rings; cpu++)
		programs_refresh(programs, cpu);
}
