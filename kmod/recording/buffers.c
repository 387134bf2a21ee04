// SPDX-License-Identifier: GPL-2.0
/* A recording's rings, on CPUs that may go and come. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "recording/buffers.h"
#include "recording/watch.h"

/* A CPU that is filtered out still logs the wake-ups of watched tasks. */
#define FILTERED_SIZE SZ_256K

struct flush {
	struct lane *lane;
	bool incomplete;
};

static int hotplug_state;

static size_t size_on(const struct lane *lane, unsigned int cpu)
{
	if (cpumask_test_cpu(cpu, lane->filter.cpus))
		return lane->info.buffer_size;
	return min_t(u64, lane->info.buffer_size, FILTERED_SIZE);
}

/* A ring needs addresses too, of which a 32-bit kernel has few. */
static u64 memory_to_spare(void)
{
	u64 addresses = (VMALLOC_END - VMALLOC_START) / 2;
	struct buffer *buffer;
	struct lane *lane;

	for_each_lane(lane)
		for_each_buffer(buffer, lane)
			addresses -= min_t(u64, addresses, buffer->ring.nr_chunks * XTRACE_CHUNK_SIZE);
	return min((u64)si_mem_available() * PAGE_SIZE / 2, addresses);
}

static int buffer_create(struct lane *lane, unsigned int cpu, size_t size)
{
	struct buffer *buffer = kzalloc_node(sizeof(*buffer), GFP_KERNEL, cpu_to_node(cpu));

	if (!buffer || xtrace_ring_init(&buffer->ring, &lane->policy, lane->number, cpu, size)) {
		kfree(buffer);
		return -ENOMEM;
	}
	/* Pairs with the dependent reads after buffer_of(). */
	smp_store_release(&lane->buffers[cpu], buffer);
	/* A reader that sees the count can map the ring. */
	smp_store_release(&lane->status->rings, lane->status->rings + 1);
	wake_up_interruptible_all(&lane->policy.readers);
	return 0;
}

int xtrace_buffers_alloc(struct lane *lane, struct xtrace_reason *why)
{
	u64 total = 0, spare = memory_to_spare();
	unsigned int cpu;

	assert_cpus_locked();
	for_each_online_cpu(cpu)
		total += size_on(lane, cpu);
	if (total > spare)
		return refuse(
			why, -ENOMEM,
			"the buffers would take %lluM, and half of the free memory, or what is left of half the vmalloc area, is %lluM; try a smaller -m",
			total >> 20, spare >> 20);

	lane->buffers = kcalloc(nr_cpu_ids, sizeof(*lane->buffers), GFP_KERNEL);
	if (!lane->buffers)
		return refuse(why, -ENOMEM, "out of memory");
	for_each_online_cpu(cpu)
		if (buffer_create(lane, cpu, size_on(lane, cpu)))
			return refuse(why, -ENOMEM, "no memory for the buffers; try a smaller -m");
	return 0;
}

void xtrace_buffers_free(struct lane *lane)
{
	struct buffer *buffer;

	if (!lane->buffers)
		return;
	for_each_buffer(buffer, lane) {
		xtrace_ring_free(&buffer->ring);
		kfree(buffer);
	}
	kfree(lane->buffers);
	lane->buffers = NULL;
}

static bool has_unpublished(int cpu, void *data)
{
	struct buffer *buffer = buffer_of(((struct flush *)data)->lane, cpu);

	return buffer && READ_ONCE(buffer->ring.opened) != READ_ONCE(buffer->ring.shared->head);
}

static void flush_here(void *data)
{
	struct flush *flush = data;
	struct buffer *buffer = buffer_of(flush->lane, raw_smp_processor_id());
	struct writer writer;

	if (!buffer || !writer_begin(&writer))
		return;
	if (!xtrace_ring_flush(&buffer->ring))
		WRITE_ONCE(flush->incomplete, true);
	writer_end(&writer);
}

/* An IPI can land on a writer that has yet to fill its slot. Then it is sent again. */
void xtrace_buffers_flush(struct lane *lane)
{
	struct flush flush = { lane };

	do {
		flush.incomplete = false;
		on_each_cpu_cond(has_unpublished, flush_here, &flush, true);
		cond_resched();
	} while (flush.incomplete);
}

u64 xtrace_buffers_lost(const struct lane *lane)
{
	struct buffer *buffer;
	u64 lost = 0;

	for_each_buffer(buffer, lane)
		lost += read_count(&buffer->ring.shared->lost);
	return lost;
}

/* This never fails, so that a lack of memory for a ring does not keep a CPU offline. */
static int cpu_comes(unsigned int cpu)
{
	struct lane *lane;

	for_each_lane(lane) {
		size_t size = size_on(lane, cpu);

		if (buffer_of(lane, cpu) || lane_state(lane) == XTRACE_STATE_STOPPED)
			continue;
		if ((size > memory_to_spare() || buffer_create(lane, cpu, size)) &&
		    buffer_create(lane, cpu, XTRACE_MIN_BUFFER))
			pr_warn("out of memory: CPU %u is not being recorded\n", cpu);
	}
	xtrace_watch_set_online(true);
	return 0;
}

static int cpu_goes(unsigned int cpu)
{
	struct lane *lane;

	xtrace_watch_set_online(false);
	for_each_lane(lane) {
		struct buffer *buffer = buffer_of(lane, cpu);

		if (buffer)
			stopwatch_set(&buffer->busy, false, lane_now(lane));
		flush_here(&(struct flush){ lane });
	}
	return 0;
}

int __init xtrace_buffers_init(void)
{
	hotplug_state =
		cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "xtrace:online", cpu_comes, cpu_goes);
	return min(hotplug_state, 0);
}

void xtrace_buffers_exit(void)
{
	cpuhp_remove_state(hotplug_state);
}
