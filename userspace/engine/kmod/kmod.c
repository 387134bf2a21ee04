// SPDX-License-Identifier: GPL-2.0
/* The engine that records through /dev/xtrace. */
#include "engine/kmod/kmod.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "engine/kmod/control.h"
#include "engine/kmod/ring.h"
#include "engine/machine.h"
#include "engine/spare.h"

/* The rings take turns, so that a full one does not keep the others waiting. */
#define CHUNKS_PER_TURN 16

struct kmod {
	struct engine engine;
	const struct xtrace_status *status;
	struct ring *rings; /* by CPU */
	/* The counts in @status that have been dealt with; -1 before the first time. */
	int64_t functions_seen, rings_seen;
};

static struct kmod *to_kmod(struct engine *engine)
{
	return container_of(engine, struct kmod, engine);
}

static void command(int device, unsigned long request, unsigned long argument, const char *what)
{
	struct xtrace_reason reason = {};
	int error;

	do
		error = ioctl(device, request, argument) ? errno : 0;
	while (error == EINTR && !(request == XTRACE_IOC_CREATE && interrupted()));
	if (!error)
		return;
	ioctl(device, XTRACE_IOC_REASON, &reason);
	die("cannot %s: %s%s", what, *reason.text ? reason.text : strerror(error),
	    error == ENOMEM && !strstr(reason.text, "-m") ? "; try a smaller -m" : "");
}

static void read_info(struct engine *engine)
{
	command(engine->fd, XTRACE_IOC_INFO, (uintptr_t)&engine->info, "query the recording");
}

static const char *why_no_device(int error)
{
	if (error == ENOENT)
		return "it is missing; mount devtmpfs, or pass it into the container";
	if (error == EPERM)
		return "the container's device rules forbid it; allow it, or use --engine bpf";
	return strerror(error);
}

static struct engine *open_device(unsigned long request, unsigned long argument, const char *what)
{
	struct kmod *kmod = xcalloc(1, sizeof(*kmod));
	struct engine *engine = &kmod->engine;
	struct module_status status;

	control_status(&status);
	engine->ops = &kmod_engine;
	engine->fd = open(XTRACE_DEVICE, O_RDWR | O_CLOEXEC);
	if (engine->fd < 0) {
		const char *reason = why_no_device(errno);

		die("cannot open " XTRACE_DEVICE ": %s", machine_module_transition() ?: reason);
	}
	command(engine->fd, request, argument, what);
	read_info(engine);
	kmod->status = mmap(NULL, sizeof(*kmod->status), PROT_READ, MAP_SHARED, engine->fd,
			    XTRACE_MMAP_STATUS);
	if (kmod->status == MAP_FAILED)
		die("cannot map the recording's status: %m");
	kmod->rings = xcalloc(engine->info.nr_cpus, sizeof(*kmod->rings));
	kmod->functions_seen = kmod->rings_seen = -1;
	return engine;
}

static void kmod_close(struct engine *engine)
{
	struct kmod *kmod = to_kmod(engine);

	for (unsigned int cpu = 0; cpu < engine->info.nr_cpus; cpu++)
		ring_unmap(&kmod->rings[cpu]);
	munmap((void *)kmod->status, sizeof(*kmod->status));
	close(engine->fd);
	free(kmod->rings);
	free(kmod);
}

static struct engine *kmod_open(const struct engine_request *request)
{
	struct engine *engine = open_device(XTRACE_IOC_CREATE, (uintptr_t)&request->config,
					    "create a recording");
	bool selects = request->choices.count || request->choices.nr_rules;

	if (!interrupted() && (!selects || control_enable(engine->info.id, request)) &&
	    !interrupted()) {
		control_give_plans(engine->info.id, request);
		return engine;
	}
	kmod_close(engine);
	return NULL;
}

struct engine *kmod_attach(uint32_t id)
{
	return open_device(XTRACE_IOC_ATTACH, id, "join the flight recorder");
}

void kmod_persist(struct engine *engine, bool persist)
{
	command(engine->fd, XTRACE_IOC_PERSIST, persist,
		persist ? "leave the flight recorder running" : "end the flight recorder");
}

uint64_t kmod_caught_start(struct engine *engine)
{
	return __atomic_load_n(&to_kmod(engine)->status->caught_start, __ATOMIC_RELAXED);
}

bool kmod_rearm(struct engine *engine)
{
	if (!ioctl(engine->fd, XTRACE_IOC_REARM, engine->triggers))
		return true;
	if (errno != EALREADY)
		warning("cannot rearm the flight recorder: %m");
	return false;
}

void kmod_set_note(struct engine *engine, const struct xtrace_note *note)
{
	command(engine->fd, XTRACE_IOC_SET_NOTE, (uintptr_t)note,
		"leave a note with the flight recorder");
}

void kmod_get_note(struct engine *engine, struct xtrace_note *note)
{
	command(engine->fd, XTRACE_IOC_GET_NOTE, (uintptr_t)note,
		"read the flight recorder's note");
}

static void kmod_start(struct engine *engine)
{
	command(engine->fd, XTRACE_IOC_START, 0, "start recording");
	read_info(engine);
}

static void kmod_stop(struct engine *engine)
{
	command(engine->fd, XTRACE_IOC_STOP, 0, "stop recording");
	read_info(engine);
	engine->stopped = true;
	/* For the flags that the functions ended with. */
	to_kmod(engine)->functions_seen = -1;
}

static void kmod_halt(struct engine *engine)
{
	ioctl(engine->fd, XTRACE_IOC_STOP, 0);
}

static bool has_changed(const uint32_t *count, int64_t *seen)
{
	int64_t before = *seen;

	*seen = __atomic_load_n(count, __ATOMIC_ACQUIRE);
	return *seen != before;
}

struct held_functions {
	struct catalog *catalog;
	struct choices choices;
};

static void hold_function(void *context, const struct choice *function)
{
	struct held_functions *held = context;

	catalog_add(held->catalog, function->symbol);
	*ARRAY_APPEND(held->choices.items, held->choices.count) = *function;
}

/* After the dump has ended, because the sink may ask for a catalog. */
static void deliver_functions(struct engine *engine, struct engine_sink *sink)
{
	struct held_functions held = { .catalog = catalog_new() };

	control_functions(engine->info.id, hold_function, &held);
	for (size_t i = 0; i < held.choices.count; i++) {
		held.choices.items[i].symbol = &held.catalog->symbols[i];
		sink->function(sink, &held.choices.items[i]);
	}
	choices_free(&held.choices);
	catalog_free(held.catalog);
}

/* Declares "ring". */
#define for_each_ring(kmod)                                              \
	for (struct ring *ring = (kmod)->rings;                          \
	     ring < (kmod)->rings + (kmod)->engine.info.nr_cpus; ring++) \
		if (ring->shared)

static void map_new_rings(struct kmod *kmod)
{
	if (!has_changed(&kmod->status->rings, &kmod->rings_seen))
		return;
	for (unsigned int cpu = 0; cpu < kmod->engine.info.nr_cpus; cpu++)
		if (!kmod->rings[cpu].shared)
			ring_map(&kmod->rings[cpu], kmod->engine.fd, cpu);
}

/* All are marked before any is copied, so that they end at the same moment. */
static void take_chunks(struct kmod *kmod, bool may_be_overwritten)
{
	for_each_ring(kmod)
		ring_mark(ring);
	if (!may_be_overwritten)
		return;
	for_each_ring(kmod)
		ring_copy(ring);
	/* So that no chunk is later than the time that they are given with. */
	read_info(&kmod->engine);
}

static void deliver_chunks(struct kmod *kmod, struct engine_sink *sink)
{
	for (bool more = true; more;) {
		more = false;
		for_each_ring(kmod)
			more |= ring_deliver(ring, sink, CHUNKS_PER_TURN);
	}
}

static void kmod_drain(struct engine *engine, struct engine_sink *sink, bool flush)
{
	struct kmod *kmod = to_kmod(engine);
	bool stopped = __atomic_load_n(&kmod->status->state, __ATOMIC_ACQUIRE) ==
		       XTRACE_STATE_STOPPED;
	unsigned int triggers = __atomic_load_n(&kmod->status->triggers, __ATOMIC_ACQUIRE);
	bool flight = engine->info.flags & XTRACE_RECORD_FLIGHT,
	     fired = triggers != engine->triggers;

	map_new_rings(kmod);
	/* After its last trigger, STOP is what waits for the records that are under way. */
	if (stopped && !engine->stopped)
		kmod_stop(engine);
	read_info(engine);
	if ((flush || fired) && !stopped)
		command(engine->fd, XTRACE_IOC_FLUSH, 0, "flush the buffers");
	if (!flight || flush || fired || stopped)
		take_chunks(kmod, flight && !stopped);

	/* Only now: a function has joined before any record of those chunks names it. */
	if (has_changed(&kmod->status->functions, &kmod->functions_seen))
		deliver_functions(engine, sink);
	deliver_chunks(kmod, sink);

	if (fired && !stopped)
		command(engine->fd, XTRACE_IOC_RELEASE, triggers, "go on after a trigger");
	engine->triggers = triggers;
	engine->lost = engine->missed = engine->unhooked = 0;
	for_each_ring(kmod) {
		engine->missed += __atomic_load_n(&ring->shared->missed, __ATOMIC_RELAXED);
		engine->lost += __atomic_load_n(&ring->shared->lost, __ATOMIC_RELAXED);
		engine->unhooked += __atomic_load_n(&ring->shared->unhooked, __ATOMIC_RELAXED);
	}
}

/*
 * A buffer has to take up the bursts that outrun the recorder, and these grow with the
 * selection. A flight recorder gets less of the memory, since it may hold it for weeks.
 */
static uint64_t kmod_default_buffer_size(const struct xtrace_config *config, size_t functions)
{
	const uint8_t *chosen = (const void *)(uintptr_t)config->cpus;
	uint64_t size = 128 << 20, cpus = 0;

	if (functions < 5000)
		size = functions < 100 ? 16 << 20 : 32 << 20;
	for (size_t i = 0; i < config->cpus_size; i++)
		cpus += __builtin_popcount(chosen[i]);
	if (!cpus)
		cpus = sysconf(_SC_NPROCESSORS_ONLN);
	return spare_buffer_size(size, cpus, config->flags & XTRACE_RECORD_FLIGHT ? 12 : 6);
}

static void kmod_count_enabled(size_t *functions, size_t *rules)
{
	struct module_status status;
	struct selection waiting;

	control_status(&status);
	control_rules(&waiting);
	*functions = status.enabled;
	*rules = waiting.nr_patterns;
	selection_free(&waiting);
}

const struct engine_ops kmod_engine = {
	.name = "kmod",
	.abilities = ENGINE_ENABLES | ENGINE_TRIGGERS | ENGINE_BUDGET | ENGINE_COUNTER,
	.default_buffer_size = kmod_default_buffer_size,
	.count_enabled = kmod_count_enabled,
	.catalog = control_catalog,
	.open = kmod_open,
	.start = kmod_start,
	.drain = kmod_drain,
	.stop = kmod_stop,
	.halt = kmod_halt,
	.close = kmod_close,
};
