// SPDX-License-Identifier: GPL-2.0
/*
 * The loops that the benchmarks trace. Prints the CPU time and the elapsed time of
 * the measured rounds, in nanoseconds; under -icount those are instructions.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND 1000000000ULL

static const char *path = "/dev/null";

static int open_path(void)
{
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static void round_getppid(void)
{
	getppid();
}

static void round_open(void)
{
	close(open_path());
}

static void round_read(void)
{
	int fd = open_path();
	struct stat status;
	char data[64];

	if (fstat(fd, &status) || read(fd, data, sizeof(data)) < 0)
		err(1, "%s", path);
	close(fd);
}

static void start_echo(int there[2], int back[2])
{
	pid_t child = pipe(there) || pipe(back) ? -1 : fork();
	char byte;

	if (child < 0)
		err(1, "cannot start a child");
	if (child)
		return;
	close(there[1]);
	while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
		;
	_exit(0);
}

/* There and back, to a child that echoes: two wake-ups and, on one CPU, two switches. */
static void round_switch(void)
{
	static int there[2], back[2];
	char byte = 0;

	if (!there[1])
		start_echo(there, back);
	if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
		errx(1, "no child echoes");
}

static const struct loop {
	const char *name;
	void (*round)(void);
} loops[] = {
	{ "getppid", round_getppid },
	{ "open", round_open },
	{ "read", round_read },
	{ "switch", round_switch },
	{},
};

static uint64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static void run(const struct loop *loop, unsigned long rounds)
{
	while (rounds--)
		loop->round();
}

int main(int argc, char **argv)
{
	const struct loop *loop = loops;
	uint64_t settled, cpu, elapsed;

	if (argc < 3)
		errx(2,
		     "usage: workload getppid|open|read|switch ROUNDS [FILE [SECONDS-TO-SETTLE]]");
	while (loop->name && strcmp(loop->name, argv[1]) != 0)
		loop++;
	if (!loop->name)
		errx(2, "no loop is called '%s'", argv[1]);
	if (argc > 3)
		path = argv[3];
	if (argc > 4) {
		settled = now(CLOCK_MONOTONIC) + strtoul(argv[4], NULL, 10) * NS_PER_SECOND;
		while (now(CLOCK_MONOTONIC) < settled)
			run(loop, 1000);
	}

	elapsed = now(CLOCK_MONOTONIC);
	cpu = now(CLOCK_THREAD_CPUTIME_ID);
	run(loop, strtoul(argv[2], NULL, 10));
	cpu = now(CLOCK_THREAD_CPUTIME_ID) - cpu;
	elapsed = now(CLOCK_MONOTONIC) - elapsed;
	printf("%ju %ju\n", (uintmax_t)cpu, (uintmax_t)elapsed);
	return 0;
}
