// SPDX-License-Identifier: GPL-2.0
#include "record/ending.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"

/* How long the recorder has to finish by itself. */
#define GRACE (250 * NSEC_PER_MSEC)

/* After a signal, a write that is stuck is interrupted this often, until it gives up. */
#define NUDGE_PERIOD NSEC_PER_SEC
#define NUDGE_SIGNAL SIGURG

#define FOR_EVER UINT64_MAX
#define START_TIME_FIELD 22 /* of /proc/PID/stat */

struct process {
	pid_t pid;
	unsigned long long start_time; /* tells it from a later one with its id */
};

struct ending {
	/* All have to end, so they are awaited one by one, and take one descriptor between them. */
	struct process *processes;
	size_t nr_processes, nr_ended;
	int pidfd;

	struct engine *engine; /* NULL unless the thread runs */
	uint64_t deadline;
	int due_fd, dismissal_fd;
	atomic_bool due;
	pthread_t thread, recorder;
	sigset_t recorder_mask; /* as it was */
	sigset_t all_but_interrupts;
};

static unsigned long long start_time_of(pid_t pid)
{
	char *path = xasprintf("/proc/%d/stat", pid), line[1024], *field = NULL;
	FILE *file = fopen(path, "re");

	/* The second field is the name, which may hold anything. */
	if (file && fread(memset(line, 0, sizeof(line)), 1, sizeof(line) - 1, file))
		field = strrchr(line, ')');
	for (int i = 2; field && i < START_TIME_FIELD; i++)
		field = strchr(field + 1, ' ');
	if (file)
		fclose(file);
	free(path);
	return field ? strtoull(field, NULL, 10) : 0;
}

struct ending *ending_new(void)
{
	struct ending *ending = xcalloc(1, sizeof(*ending));

	ending->pidfd = -1;
	ending->due_fd = eventfd(0, EFD_CLOEXEC);
	ending->dismissal_fd = eventfd(0, EFD_CLOEXEC);
	if (ending->due_fd < 0 || ending->dismissal_fd < 0)
		die("cannot make an eventfd: %m");
	return ending;
}

void ending_await(struct ending *ending, pid_t pid)
{
	if (kill(pid, 0) && errno == ESRCH)
		die("there is no process %d", pid);
	*ARRAY_APPEND(ending->processes,
		      ending->nr_processes) = (struct process){ pid, start_time_of(pid) };
}

static void pass_process(struct ending *ending)
{
	if (ending->pidfd >= 0)
		close(ending->pidfd);
	ending->pidfd = -1;
	ending->nr_ended++;
}

/* A thread's id has no pidfd, and then the recording runs until it is interrupted. */
static bool any_process_lives(struct ending *ending)
{
	while (ending->pidfd < 0 && ending->nr_ended < ending->nr_processes) {
		const struct process *process = &ending->processes[ending->nr_ended];

		ending->pidfd = (int)syscall(SYS_pidfd_open, process->pid, 0);
		if ((ending->pidfd >= 0 || errno != ESRCH) &&
		    start_time_of(process->pid) == process->start_time)
			break;
		pass_process(ending);
	}
	return ending->nr_ended < ending->nr_processes;
}

/* Waits until @time at most, or for a signal or a process. Returns false once it is dismissed. */
static bool wait_until(struct ending *ending, uint64_t time)
{
	struct pollfd polled[] = { { ending->dismissal_fd, POLLIN, 0 },
				   { ending->pidfd, POLLIN, 0 } };
	uint64_t now = monotonic_ns(), left = time > now ? time - now : 0;
	struct timespec timeout = { (time_t)(left / NSEC_PER_SEC), (long)(left % NSEC_PER_SEC) };

	ppoll(polled, ARRAY_SIZE(polled), time == FOR_EVER ? NULL : &timeout,
	      &ending->all_but_interrupts);
	if (polled[1].revents)
		pass_process(ending);
	return !polled[0].revents;
}

static bool sleep_for(struct ending *ending, uint64_t duration)
{
	for (uint64_t end = monotonic_ns() + duration; monotonic_ns() < end;)
		if (!wait_until(ending, end))
			return false;
	return true;
}

static void *watch(void *argument)
{
	struct ending *ending = argument;

	while (!interrupted() && monotonic_ns() < ending->deadline &&
	       (any_process_lives(ending) || !ending->nr_processes))
		if (!wait_until(ending, ending->deadline))
			return NULL;
	ending->due = true;
	eventfd_write(ending->due_fd, 1);

	if (!sleep_for(ending, GRACE))
		return NULL;
	/* Ctrl-C shortens a long detaching. */
	pthread_sigmask(SIG_SETMASK, &ending->all_but_interrupts, NULL);
	ending->engine->ops->halt(ending->engine);
	while (sleep_for(ending, NUDGE_PERIOD))
		if (interrupted())
			pthread_kill(ending->recorder, NUDGE_SIGNAL);
	return NULL;
}

static void do_nothing(int number)
{
	(void)number;
}

void ending_watch(struct ending *ending, struct engine *engine, uint64_t duration)
{
	static const int interrupts[] = { SIGINT, SIGTERM, SIGHUP };
	sigset_t all, recorder_mask;

	ending->engine = engine;
	ending->deadline = duration ? monotonic_ns() + duration : FOR_EVER;
	ending->recorder = pthread_self();
	sigaction(NUDGE_SIGNAL, &(struct sigaction){ .sa_handler = do_nothing }, NULL);

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &ending->recorder_mask);
	ending->all_but_interrupts = all;
	recorder_mask = ending->recorder_mask;
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++) {
		sigdelset(&ending->all_but_interrupts, interrupts[i]);
		sigaddset(&recorder_mask, interrupts[i]);
	}
	errno = pthread_create(&ending->thread, NULL, watch, ending);
	if (errno)
		die("cannot start a thread: %m");
	pthread_sigmask(SIG_SETMASK, &recorder_mask, NULL);
}

int ending_fd(const struct ending *ending)
{
	return ending->due_fd;
}

bool ending_is_due(const struct ending *ending)
{
	return ending->due;
}

bool ending_dismiss(struct ending *ending)
{
	if (ending->engine) {
		eventfd_write(ending->dismissal_fd, 1);
		pthread_join(ending->thread, NULL);
		pthread_sigmask(SIG_SETMASK, &ending->recorder_mask, NULL);
		ending->engine = NULL;
	}
	return any_process_lives(ending) &&
	       poll(&(struct pollfd){ ending->pidfd, POLLIN, 0 }, 1, 0) <= 0;
}

void ending_free(struct ending *ending)
{
	if (ending->pidfd >= 0)
		close(ending->pidfd);
	close(ending->due_fd);
	close(ending->dismissal_fd);
	free(ending->processes);
	free(ending);
}
