// SPDX-License-Identifier: GPL-2.0
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/parse.h"

struct loop {
	atomic_size_t next;
	size_t count;
	void (*work)(void *context, size_t index);
	void *context;
};

unsigned int parallel_threads(size_t useful)
{
	const char *given = getenv("XTRACE_THREADS");
	uint64_t threads;
	cpu_set_t cpus;

	if (given && *given) {
		if (!parse_number(given, &threads) || !threads || threads > MOST_THREADS)
			die_usage("XTRACE_THREADS takes a number from 1 to %d, not '%s'",
				  MOST_THREADS, given);
		return threads;
	}
	/* It fails if there are more CPUs than a cpu_set_t holds. */
	threads = sched_getaffinity(0, sizeof(cpus), &cpus) ? MOST_THREADS : CPU_COUNT(&cpus);
	return MAX(1, MIN(MIN(threads, MOST_THREADS), useful));
}

static void *take_work(void *argument)
{
	struct loop *loop = argument;
	size_t index;

	while ((index = atomic_fetch_add(&loop->next, 1)) < loop->count)
		loop->work(loop->context, index);
	return NULL;
}

void parallel_for(size_t count, unsigned int threads, void (*work)(void *context, size_t index),
		  void *context)
{
	struct loop loop = { 1, count, work, context };
	pthread_t helpers[MOST_THREADS];
	size_t nr_helpers = 0;

	if (!count)
		return;
	/* If a thread cannot be made, the others do its share. */
	while (nr_helpers + 1 < MIN(count, threads) &&
	       !pthread_create(&helpers[nr_helpers], NULL, take_work, &loop))
		nr_helpers++;
	work(context, 0);
	take_work(&loop);
	while (nr_helpers)
		pthread_join(helpers[--nr_helpers], NULL);
}
