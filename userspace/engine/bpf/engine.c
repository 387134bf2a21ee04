// SPDX-License-Identifier: GPL-2.0
/* The BPF engine, for machines that have no xtrace.ko or will not load it. */
#include <sys/timerfd.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "engine/bpf/cost.h"
#include "engine/bpf/engine.h"
#include "engine/bpf/failure.h"
#include "engine/bpf/hooks.h"
#include "engine/bpf/packer.h"
#include "engine/machine.h"

/*
 * A program cannot wake the reader without taking locks, in functions that may be
 * hooked themselves. So the reader comes by: sooner than a CPU can fill half a ring.
 */
#define FILL_NS_A_BYTE 4
#define MIN_PERIOD_NS (NSEC_PER_SEC / 1000)
#define MAX_PERIOD_NS (NSEC_PER_SEC / 20)

/* How long the last drain waits for a writer that was preempted in mid-record. */
#define STRAGGLER_TRIES 1000
#define STRAGGLER_WAIT_US 1000

#define SLOW_TRAMPOLINES 100
#define DETACHED_A_SECOND 8

struct bpf_recording {
	struct engine engine;
	struct programs programs;
	struct hooks hooks;
	struct hook_costs costs;
	struct packer_source source;
	struct packer *packers; /* one for each ring */
	bool announced;		/* the sink has the functions */

	/* Against halt(). It covers the hooks' links, and the rest of this struct. */
	pthread_mutex_t lock;
	uint64_t stop_time; /* 0 while it logs */
	struct misses misses;
	uint64_t misses_at_start;
	uint64_t counted_at;	  /* when @misses were read */
	uint64_t exits_missed_by; /* when they last showed more skipped exits */
};

/* Behind the latest catalog, which is the one that a request's choices are from. */
static struct functions functions;

static struct bpf_recording *recording_of(struct engine *engine)
{
	return container_of(engine, struct bpf_recording, engine);
}

static struct catalog *bpf_catalog(void)
{
	functions_read(&functions);
	return functions.catalog;
}

static void count_misses(struct bpf_recording *recording)
{
	uint64_t before = recording->misses.exits;

	if (recording->stop_time)
		return;
	recording->counted_at = programs_now(&recording->programs);
	recording->misses = hooks_misses(&recording->hooks);
	if (recording->misses.exits != before)
		recording->exits_missed_by = programs_now(&recording->programs);
}

static bool exits_missed(struct packer_source *source, uint64_t from, uint64_t to)
{
	struct bpf_recording *recording = container_of(source, struct bpf_recording, source);

	bool missed;

	pthread_mutex_lock(&recording->lock);
	if (recording->counted_at < to)
		count_misses(recording);
	missed = recording->exits_missed_by >= from;
	pthread_mutex_unlock(&recording->lock);
	return missed;
}

static void open_packers(struct bpf_recording *recording)
{
	const struct programs *programs = &recording->programs;

	recording->source.ring_size = programs->ring_size;
	recording->source.stack_size = programs->state->stack_size;
	recording->source.exits_missed = exits_missed;
	recording->packers = xcalloc(programs->nr_rings, sizeof(*recording->packers));
	for (unsigned int cpu = 0; cpu < programs->nr_rings; cpu++)
		packer_init(&recording->packers[cpu], &recording->source,
			    programs_ring(programs, cpu), cpu);
}

static uint32_t excess_ns(uint64_t more_ps, uint64_t less_ps)
{
	return MIN((more_ps - MIN(more_ps, less_ps)) / 1000, XTRACE_COST_MAX);
}

/* Where there are both kinds of hook, a trampoline counts as the fast way. */
static void state_costs(struct bpf_recording *recording)
{
	struct hook_cost fast = recording->costs.trampoline, kprobe = recording->costs.kprobe;

	if (recording->hooks.nr_kprobed &&
	    recording->hooks.nr_kprobed == recording->hooks.nr_hooked)
		fast = kprobe;
	recording->engine.info.call_cost_ps = fast.call;
	recording->engine.info.inner_cost_ps = fast.inner;
	recording->source.kprobed = recording->costs.kprobed;
	recording->source.kprobe_cost =
		excess_ns(kprobe.inner, fast.inner) |
		excess_ns(kprobe.call - kprobe.inner, fast.call - fast.inner) << XTRACE_COST_SHIFT;
}

/* Hooks would attach and log nothing, and ftrace may shut down when they are removed. */
static void insist_on_ftrace(void)
{
	if (machine_has_ftrace_off())
		die("ftrace is switched off, so BPF's hooks log nothing; " FTRACE_REMEDY);
}

static void bpf_close(struct engine *engine)
{
	struct bpf_recording *recording = recording_of(engine);

	programs_set_phase(&recording->programs, PHASE_IDLE);
	programs_close(&recording->programs);
	hooks_detach(&recording->hooks);
	close(engine->fd);
	free(recording->costs.kprobed);
	free(recording->packers);
	free(recording);
}

static struct engine *bpf_open(const struct engine_request *request)
{
	size_t count = request->choices.count;
	bool captures = request->config.flags & XTRACE_RECORD_ARGS;
	enum hooking hooking = hooking_for(&functions, count);
	struct bpf_recording *recording;
	struct engine *engine;

	insist_on_ftrace();
	if (hooking == HOOK_TRAMPOLINES && count > SLOW_TRAMPOLINES)
		note("this kernel removes BPF hooks one by one, so those of %zu functions will take %zu s or more; xtrace.ko has no such delay",
		     count, count / DETACHED_A_SECOND);

	recording = xcalloc(1, sizeof(*recording));
	engine = &recording->engine;
	engine->ops = &bpf_engine;
	pthread_mutex_init(&recording->lock, NULL);
	engine->fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	if (engine->fd < 0)
		die("cannot make a timer: %m");
	programs_open(&recording->programs, request, &functions);
	engine->info = (struct xtrace_info){
		.flags = request->config.flags,
		.clock = XTRACE_CLOCK_MONO,
		.clock_hz = NSEC_PER_SEC,
		.nr_cpus = recording->programs.nr_rings,
		.buffer_size = recording->programs.ring_size,
	};

	for (unsigned int cpu = 0; cpu < recording->programs.nr_rings; cpu++)
		if (engine->info.flags & XTRACE_RECORD_SCHEDULER &&
		    programs_ring(&recording->programs, cpu)->filtered)
			engine->info.flags |= XTRACE_RECORD_SOME_CPUS;

	recording->hooks = (struct hooks){ .programs = &recording->programs,
					   .functions = &functions };
	cost_measure_before(&recording->costs, &recording->hooks, captures, hooking);
	recording->hooks.dummy = recording->costs.dummy;
	if (!hooks_attach(&recording->hooks, &request->choices, captures, hooking)) {
		bpf_close(engine);
		return NULL;
	}
	hooks_attach_tracepoints(&recording->hooks, request);
	if (count && !recording->hooks.nr_hooked)
		die("BPF can attach to none of these functions; " GET_THE_MODULE);
	cost_measure_after(&recording->costs, &recording->hooks);
	state_costs(recording);
	open_packers(recording);
	return engine;
}

static void bpf_start(struct engine *engine)
{
	struct bpf_recording *recording = recording_of(engine);
	uint64_t period = recording->programs.ring_size / 2 * FILL_NS_A_BYTE;
	struct timespec every = { .tv_nsec = MAX(MIN_PERIOD_NS, MIN(period, MAX_PERIOD_NS)) }, now;

	timerfd_settime(engine->fd, 0, &(struct itimerspec){ every, every }, NULL);
	count_misses(recording);
	recording->misses_at_start = recording->misses.all;

	clock_gettime(CLOCK_REALTIME, &now);
	engine->info.start_realtime = now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
	engine->info.now = engine->info.start_time = programs_now(&recording->programs);
	programs_set_phase(&recording->programs, PHASE_RECORDING);
}

/* Returns how many records were lost on the stream's CPU. */
static uint64_t drain_packer(struct bpf_recording *recording, unsigned int cpu,
			     struct engine_sink *sink, bool flush)
{
	struct packer *packer = &recording->packers[cpu];
	const struct ring *ring = packer->ring;
	bool last = recording->engine.stopped;
	bool whole = packer_read(packer, sink);

	for (int tries = 0; last && !whole && tries < STRAGGLER_TRIES; tries++) {
		usleep(STRAGGLER_WAIT_US);
		whole = packer_read(packer, sink);
	}
	if (flush || last)
		packer_flush(packer, sink);
	if (last)
		return ring->lost + ((ring->head & ~RING_CLOSED) - ring->tail) / XTRACE_SLOT_SIZE;
	if (whole && __atomic_load_n(&ring->head, __ATOMIC_RELAXED) & RING_CLOSED)
		programs_refresh(&recording->programs, cpu);
	return __atomic_load_n(&ring->lost, __ATOMIC_RELAXED);
}

static void bpf_drain(struct engine *engine, struct engine_sink *sink, bool flush)
{
	struct bpf_recording *recording = recording_of(engine);
	uint64_t lost = 0, ticks;

	if (read(engine->fd, &ticks, sizeof(ticks)) < 0 && errno != EAGAIN)
		die("cannot read the timer: %m");
	for (size_t i = 0; !recording->announced && i < recording->hooks.nr_hooked; i++)
		sink->function(sink, recording->hooks.hooked[i]);
	recording->announced = true;

	engine->info.now = programs_now(&recording->programs);
	for (unsigned int cpu = 0; cpu < recording->programs.nr_rings; cpu++)
		lost += drain_packer(recording, cpu, sink, flush);
	if (flush)
		insist_on_ftrace();

	pthread_mutex_lock(&recording->lock);
	if (flush)
		count_misses(recording);
	engine->missed = recording->misses.all - recording->misses_at_start +
			 recording->programs.state->lost;
	pthread_mutex_unlock(&recording->lock);
	engine->lost = lost + engine->missed;
}

/* Returns when that was. */
static uint64_t stop_logging(struct bpf_recording *recording)
{
	uint64_t time;

	pthread_mutex_lock(&recording->lock);
	if (!recording->stop_time) {
		programs_set_phase(&recording->programs, PHASE_IDLE);
		time = programs_now(&recording->programs);
		count_misses(recording);
		recording->stop_time = time;
	}
	time = recording->stop_time;
	pthread_mutex_unlock(&recording->lock);
	return time;
}

static void bpf_stop(struct engine *engine)
{
	engine->info.now = engine->info.stop_time = stop_logging(recording_of(engine));
	engine->stopped = true;
}

/* Once it has stopped, nothing looks at the links. */
static void bpf_halt(struct engine *engine)
{
	struct bpf_recording *recording = recording_of(engine);

	stop_logging(recording);
	hooks_remove_links(&recording->hooks);
}

const struct engine_ops bpf_engine = {
	.name = "bpf",
	.lack = "xtrace.ko, and BPF cannot do it; " GET_THE_MODULE,
	.default_buffer_size = programs_default_ring_size,
	.catalog = bpf_catalog,
	.open = bpf_open,
	.start = bpf_start,
	.drain = bpf_drain,
	.stop = bpf_stop,
	.halt = bpf_halt,
	.close = bpf_close,
};
