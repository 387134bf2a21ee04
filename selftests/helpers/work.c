// SPDX-License-Identifier: GPL-2.0
/*
 * System calls in known numbers. The steps run in order:
 *
 *   getppid N, getsid N      that call, N times
 *   thread N, child N        getppid N times in a new thread, or a new process
 *   files N, forks N, packets N
 *                            N rounds of load, between a getsid and a getpgid
 *   load N                   those three at once, each in a process
 *   sleepers N               N threads go to sleep; it prints a line, and sleeps too
 *   act MODULE ACTION        an action of a subject module
 *   stop                     SIGSTOP
 *   exec COMMAND...          from this thread
 *   thread-exec COMMAND...   from another, which takes over the process's id
 *
 * N can be "forever".
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

#define MUST(call) must(call, #call)

typedef void step_fn(long count);

static char block[4096];

static long must(long result, const char *call)
{
	if (result < 0)
		err(1, "%s", call);
	return result;
}

static void start_child(step_fn *step, long count)
{
	if (MUST(fork()))
		return;
	MUST(prctl(PR_SET_PDEATHSIG, SIGKILL));
	step(count);
	_exit(0);
}

static void wait_for_children(void)
{
	int status;

	while (wait(&status) > 0)
		if (status)
			errx(1, "a child ended with status %#x", status);
}

static void run_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, argument) || pthread_join(thread, NULL))
		errx(1, "cannot run a thread");
}

static void call_getppid(long count)
{
	while (count--)
		getppid();
}

static void call_getsid(long count)
{
	while (count--)
		getsid(0);
}

static void *getppid_thread(void *count)
{
	call_getppid(*(long *)count);
	return NULL;
}

static void in_thread(long count)
{
	run_thread(getppid_thread, &count);
}

static void *sleep_for_ever(void *unused)
{
	sleep(INT_MAX);
	return unused;
}

static void start_sleepers(long count)
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
	pthread_attr_setguardsize(&small, 0);
	while (count--)
		if (pthread_create(&thread, &small, sleep_for_ever, NULL))
			errx(1, "cannot start a thread");
	MUST(write(STDOUT_FILENO, "\n", 1));
	pause();
}

static void in_child(long count)
{
	start_child(call_getppid, count);
	wait_for_children();
}

static void use_files(long count)
{
	char name[32], new_name[32];
	struct stat status;

	snprintf(name, sizeof(name), "work-%d", getpid());
	snprintf(new_name, sizeof(new_name), "work-%d.done", getpid());
	getsid(0);
	while (count--) {
		int fd = MUST(open(name, O_RDWR | O_CREAT, 0600));

		MUST(write(fd, block, sizeof(block)));
		MUST(pread(fd, block, sizeof(block), 0));
		MUST(close(fd));
		MUST(rename(name, new_name));
		MUST(stat(new_name, &status));
		MUST(unlink(new_name));
	}
	getpgid(0);
}

static void use_forks(long count)
{
	getsid(0);
	while (count--)
		in_child(1);
	getpgid(0);
}

static void use_packets(long count)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int listener = MUST(socket(AF_INET, SOCK_STREAM, 0)), server;
	int client = MUST(socket(AF_INET, SOCK_STREAM, 0));
	socklen_t size = sizeof(address);

	getsid(0);
	MUST(bind(listener, (struct sockaddr *)&address, size));
	MUST(listen(listener, 1));
	MUST(getsockname(listener, (struct sockaddr *)&address, &size));
	MUST(connect(client, (struct sockaddr *)&address, size));
	server = MUST(accept(listener, NULL, NULL));
	while (count--) {
		MUST(write(client, block, 100));
		MUST(write(server, block, MUST(read(server, block, sizeof(block)))));
		MUST(read(client, block, sizeof(block)));
	}
	getpgid(0);
}

static void use_all(long count)
{
	start_child(use_files, count);
	start_child(use_forks, count);
	start_child(use_packets, count);
	wait_for_children();
}

static void act(const char *module, const char *action)
{
	int fd = MUST(openat(open("/proc", O_PATH), module, O_WRONLY));

	MUST(write(fd, action, strlen(action)));
}

static void *execute(void *command)
{
	execvp(*(char **)command, command);
	err(1, "%s", *(char **)command);
}

static void run_counted(const char *name, const char *count)
{
	static const struct {
		const char *name;
		step_fn *run;
	} steps[] = {
		{ "getppid", call_getppid },	{ "getsid", call_getsid },
		{ "thread", in_thread },	{ "child", in_child },
		{ "files", use_files },		{ "forks", use_forks },
		{ "packets", use_packets },	{ "load", use_all },
		{ "sleepers", start_sleepers },
	};

	for (size_t i = 0; count && i < ARRAY_SIZE(steps); i++) {
		if (!strcmp(name, steps[i].name)) {
			steps[i].run(strcmp(count, "forever") ? strtol(count, NULL, 10) : LONG_MAX);
			return;
		}
	}
	errx(2, "'%s' is no step, or lacks its count", name);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "stop")) {
			raise(SIGSTOP);
		} else if (!strcmp(argv[i], "act") && i + 2 < argc) {
			act(argv[i + 1], argv[i + 2]);
			i += 2;
		} else if (!strcmp(argv[i], "exec")) {
			execute(argv + i + 1);
		} else if (!strcmp(argv[i], "thread-exec")) {
			run_thread(execute, argv + i + 1);
		} else {
			run_counted(argv[i], argv[i + 1]);
			i++;
		}
	}
	return 0;
}
