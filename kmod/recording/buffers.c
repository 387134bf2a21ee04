// SPDX-License-Identifier: GPL-2.0
/* A recording's rings, on CPUs that may go and come. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "recording/recording.h"
#include "recording/watch.h"

/* A CPU that is filtered out still logs the wake-ups of watched tasks. */
#define FILTERED_SIZE SZ_256K

struct flush {
	struct recording *recording;
	bool incomplete;
};

static int hotplug_state;

static size_t size_on(const struct recording *recording, unsigned int cpu)
{
	if (cpumask_test_cpu(cpu, recording->filter.cpus))
		return recording->info.buffer_size;
	return min_t(u64, recording->info.buffer_size, FILTERED_SIZE);
}

static u64 memory_to_spare(void)
{
	return (u64)si_mem_available() * PAGE_SIZE / 2;
}

static int buffer_create(struct recording *recording, unsigned int cpu, size_t size)
{
	struct buffer *buffer = kzalloc_node(sizeof(*buffer), GFP_KERNEL, cpu_to_node(cpu));

	if (!buffer || ring_init(&buffer->ring, &recording->policy, recording->lane, cpu, size)) {
		kfree(buffer);
		return -ENOMEM;
	}
	/* Whoever finds it finds it whole. */
	smp_store_release(&recording->buffers[cpu], buffer);
	/* The reader finds it once it has been told. */
	smp_store_release(&recording->status->rings, recording->status->rings + 1);
	wake_up_interruptible_all(&recording->policy.readers);
	return 0;
}

/* Under cpus_read_lock(). */
int buffers_alloc(struct recording *recording, struct xtrace_reason *why)
{
	u64 total = 0, spare = memory_to_spare();
	unsigned int cpu;

	for_each_online_cpu(cpu)
		total += size_on(recording, cpu);
	if (total > spare)
		return refuse(why, -ENOMEM,
			      "the buffers would take %lluM, and half of the free memory is %lluM; try a smaller -m",
			      total >> 20, spare >> 20);

	recording->buffers = kcalloc(nr_cpu_ids, sizeof(*recording->buffers), GFP_KERNEL);
	if (!recording->buffers)
		return refuse(why, -ENOMEM, "out of memory");
	for_each_online_cpu(cpu)
		if (buffer_create(recording, cpu, size_on(recording, cpu)))
			return refuse(why, -ENOMEM, "no memory for the buffers; try a smaller -m");
	return 0;
}

void buffers_free(struct recording *recording)
{
	struct buffer *buffer;

	if (!recording->buffers)
		return;
	for_each_buffer(buffer, recording) {
		ring_free(&buffer->ring);
		kfree(buffer);
	}
	kfree(recording->buffers);
	recording->buffers = NULL;
}

static bool has_unpublished(int cpu, void *data)
{
	struct buffer *buffer = buffer_of(((struct flush *)data)->recording, cpu);

	return buffer && READ_ONCE(buffer->ring.opened) != READ_ONCE(buffer->ring.shared->head);
}

static void flush_here(void *data)
{
	struct flush *flush = data;
	struct buffer *buffer = buffer_of(flush->recording, raw_smp_processor_id());
	struct writer writer;

	if (!buffer || !writer_begin(&writer))
		return;
	if (!ring_flush(&buffer->ring))
		WRITE_ONCE(flush->incomplete, true);
	writer_end(&writer);
}

/* An IPI can land on a writer that has yet to fill its slot. Then it has to come again. */
void buffers_flush(struct recording *recording)
{
	struct flush flush = { recording };

	do {
		flush.incomplete = false;
		on_each_cpu_cond(has_unpublished, flush_here, &flush, true);
		cond_resched();
	} while (flush.incomplete);
}

u64 buffers_lost(const struct recording *recording)
{
	struct buffer *buffer;
	u64 lost = 0;

	for_each_buffer(buffer, recording)
		lost += READ_ONCE(buffer->ring.shared->lost);
	return lost;
}

/* A lack of memory for us is no reason to keep a CPU down. */
static int cpu_comes(unsigned int cpu)
{
	struct recording *recording;

	for_each_recording(recording) {
		size_t size = size_on(recording, cpu);

		if (buffer_of(recording, cpu) || recording_state(recording) == XTRACE_STATE_STOPPED)
			continue;
		if ((size > memory_to_spare() || buffer_create(recording, cpu, size)) &&
		    buffer_create(recording, cpu, XTRACE_MIN_BUFFER))
			pr_warn("out of memory: CPU %u is not being recorded\n", cpu);
	}
	watch_set_online(true);
	return 0;
}

static int cpu_goes(unsigned int cpu)
{
	struct recording *recording;

	watch_set_online(false);
	for_each_recording(recording) {
		struct buffer *buffer = buffer_of(recording, cpu);

		if (buffer)
			stopwatch_set(&buffer->busy, false, recording_now(recording));
		flush_here(&(struct flush){ recording });
	}
	return 0;
}

int __init buffers_init(void)
{
	hotplug_state =
		cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "xtrace:online", cpu_comes, cpu_goes);
	return min(hotplug_state, 0);
}

void buffers_exit(void)
{
	cpuhp_remove_state(hotplug_state);
}
