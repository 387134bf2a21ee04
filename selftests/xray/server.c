// SPDX-License-Identifier: GPL-2.0
/*
 * A program to record while compiler-rt logs it: server MODE OPTIONS THREADS ROUNDS [fork]
 *
 * Each function makes a system call that no other makes, so that it is known where each belongs.
 * A thread changes its CPU in every round, and sleeps in every hundredth.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TRACED __attribute__((noinline, xray_always_instrument))
#define UNTRACED __attribute__((xray_never_instrument))

#define NAP_NS 100000000

/* compiler-rt's headers are C++. */
int __xray_log_select_mode(const char *mode);
int __xray_log_init_mode(const char *mode, const char *options);
int __xray_log_finalize(void);
int __xray_log_flushLog(void);
int __xray_patch(void);

static volatile long sink;
static int rounds;
static sem_t idling;

TRACED void ask(void)
{
	sink += getppid();
}

TRACED void forward(void)
{
	sink += getuid();
	__attribute__((musttail)) return ask();
}

TRACED void hop(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sink += sched_setaffinity(0, sizeof(cpus), &cpus);
}

TRACED void nap(void)
{
	sink += nanosleep(&(struct timespec){ 0, NAP_NS }, NULL);
}

/* The kernel has a function of this name too. */
TRACED void schedule(void)
{
	for (int i = 0; i < 20000; i++)
		sink++;
}

TRACED __attribute__((xray_log_args(1))) void handle(long round)
{
	forward();
	hop(round % 2);
	schedule();
	if (round % 100 == 50)
		nap();
	sink += getgid();
}

TRACED void *serve(void *unused)
{
	for (int round = 0; round < rounds; round++)
		handle(round);
	return unused;
}

/* It never gives its buffer back, so a flight-recorder log has another one twice. */
TRACED void *idle(void *unused)
{
	sem_post(&idling);
	pause();
	return unused;
}

/* The child inherits records that are yet to be written, and writes them too. */
TRACED void *split(void *unused)
{
	handle(0);
	if (fork())
		wait(NULL);
	handle(1);
	return unused;
}

UNTRACED int main(int argc, char **argv)
{
	int count = atoi(argv[3]);
	pthread_t threads[8];

	rounds = atoi(argv[4]);
	__xray_log_select_mode(argv[1]);
	__xray_log_init_mode(argv[1], argv[2]);
	__xray_patch();
	sem_init(&idling, 0, 0);
	pthread_create(&threads[0], NULL, idle, NULL);
	sem_wait(&idling);
	for (int i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, argc > 5 ? split : serve, NULL);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	__xray_log_finalize();
	__xray_log_flushLog();
	return 0;
}
