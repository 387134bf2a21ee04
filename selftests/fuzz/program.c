// SPDX-License-Identifier: GPL-2.0
/*
 * A recording read with an XRay log. Each byte of the input is a step of a run that writes both,
 * so that most logs belong to their recording; some steps spoil that. Whatever is left out, a
 * complete call of the program's must have lasted as long as it says.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parse.h"
#include "calls/calls.h"
#include "decode/input.h"
#include "decode/xray/format.h"
#include "lib/synthetic.h"
#include "symbols/xray_map.h"

#define NR_THREADS 3
#define NR_CPUS 2
#define MOST_DEPTH 8
#define MOST_STEPS 4096
#define FIRST_TID 100

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct actor {
	unsigned int kernel_depth, depth;
	uint64_t starts[MOST_DEPTH];
};

struct run {
	struct synthetic *kernel;
	FILE *log;
	uint64_t now; /* the number of the step */
	unsigned int cpu;
	struct actor actors[NR_THREADS], *running[NR_CPUS];
	uint64_t ends[MOST_STEPS + 1]; /* of the program's calls, by their start */
};

static void log_call(struct run *run, const struct actor *actor, unsigned int kind)
{
	const struct xray_basic_record record = {
		.cpu = run->cpu,
		.kind = kind,
		.id = (int32_t)actor->depth + 1,
		.function = { run->now, FIRST_TID + (actor - run->actors) },
	};

	fwrite(&record, sizeof(record), 1, run->log);
}

static void step_in_program(struct run *run, struct actor *actor, bool enters)
{
	if (enters && actor->depth < MOST_DEPTH) {
		log_call(run, actor, XRAY_ENTRY);
		actor->starts[actor->depth++] = run->now;
	} else if (actor->depth) {
		run->ends[actor->starts[--actor->depth]] = run->now;
		log_call(run, actor, XRAY_EXIT);
	}
}

static void step_in_kernel(struct run *run, struct actor *actor, bool enters)
{
	if (enters && actor->kernel_depth < MOST_DEPTH) {
		synthetic_enter(run->kernel, run->now, "function");
		actor->kernel_depth++;
	} else if (actor->kernel_depth) {
		synthetic_exit(run->kernel, run->now);
		actor->kernel_depth--;
	}
}

static void switch_to(struct run *run, struct actor *actor, unsigned int how)
{
	if (run->running[run->cpu])
		synthetic_leave(run->kernel, run->now, how);
	run->running[run->cpu] = NULL;
	if (run->running[!run->cpu] == actor)
		return;
	synthetic_task(run->kernel, run->now, FIRST_TID + (actor - run->actors), "task");
	run->running[run->cpu] = actor;
}

static void step(struct run *run, unsigned int verb, unsigned int detail)
{
	struct actor *actor = run->running[run->cpu];

	if (verb == 0) {
		switch_to(run, &run->actors[detail % NR_THREADS],
			  detail < 24 ? detail / NR_THREADS % 3 : XTRACE_LEAVE_UNWATCHED);
	} else if (verb == 1) {
		synthetic_cpu(run->kernel, run->cpu = detail % NR_CPUS);
	} else if (verb == 2 && detail < 16) {
		synthetic_drop(run->kernel, detail < 4);
	} else if (verb == 2) {
		synthetic_flush(run->kernel);
	} else if (actor && (verb < 5 || (actor->kernel_depth && detail < 30))) {
		step_in_kernel(run, actor, verb < 5 && detail % 2);
	} else if (actor) {
		step_in_program(run, actor, detail % 2);
	}
}

static void check_call(void *context, struct call *call)
{
	const struct run *run = context;

	if (call->function->of_program && call->ending == CALL_COMPLETE &&
	    run->ends[call->start] != call->end)
		abort();
	if (call->function->of_program && call->parent && !call->parent->function->of_program)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct recording_info info = { .engine = "kmod",
						    .clock = "tsc",
						    .clock_hz = NSEC_PER_SEC };
	static const struct xray_header header = { XRAY_BASIC_VERSION, XRAY_MODE_BASIC };
	int fds[] = { memfd_create("recording", 0), memfd_create("log", 0) };
	char *paths[] = { xasprintf("/proc/self/fd/%d", fds[0]),
			  xasprintf("/proc/self/fd/%d", fds[1]), NULL };
	struct run run = { synthetic_open(paths[0], &info), fdopen(fds[1], "w") };
	struct source *source;
	const char *name;

	fwrite(&header, sizeof(header), 1, run.log);
	for (run.now = 1; run.now <= MIN(size, MOST_STEPS); run.now++)
		step(&run, data[run.now - 1] % 8, data[run.now - 1] / 8);
	synthetic_close(run.kernel, run.now);
	fflush(run.log);

	source = input_open_joined((const char *const *)paths, (const char *[]){ NULL }, &name);
	if (source) {
		calls_read(source, &(struct calls_options){ .from = size % 2 ? size / 2 : 0 },
			   &(struct calls_ops){ .end = check_call, .foresee = size % 3 == 0 },
			   &run);
		source->ops->close(source);
	}
	fclose(run.log);
	close(fds[0]);
	free(paths[0]);
	free(paths[1]);
	return 0;
}
