// SPDX-License-Identifier: GPL-2.0
/* It is the code that record runs, in a child process, since that code ends its process to refuse. */
#include "record/rehearsal.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "file/builder.h"
#include "record/session.h"

#define ERROR_LABEL "xtracectl: error: "

struct rehearsal {
	struct session session;
	bool entered;
};

static void take_chunk(struct session *session, const struct xtrace_chunk *chunk)
{
	for (const struct xtrace_record *record = chunk->records; record < chunk_end(chunk);
	     record += 1 + payload_slots(record))
		if (record_kind(record) == XTRACE_KIND_ENTRY)
			container_of(session, struct rehearsal, session)->entered = true;
}

static pid_t fork_with_pipe(int ends[2])
{
	pid_t child;

	fflush(NULL);
	child = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (child < 0)
		die("cannot start a process: %m");
	return child;
}

/* A process that makes the call once @cue is written to, and then ends. */
static pid_t start_caller(int *cue)
{
	int ends[2];
	pid_t child = fork_with_pipe(ends);

	close(ends[!child]);
	*cue = ends[1];
	if (child)
		return child;
	if (read(ends[0], &(char){ 0 }, 1) == 1)
		syscall(SYS_sched_get_priority_min, SCHED_OTHER);
	_exit(STATUS_DONE);
}

static NORETURN void record_one_call(const char *engine, enum xtrace_clock clock)
{
	struct rehearsal rehearsal = { .session.take_chunk = take_chunk };
	struct record_options options = {
		.engine = engine, .clock = clock, .nr_pids = 1, .flags = XTRACE_RECORD_SCHEDULER
	};
	struct session *session = &rehearsal.session;
	char *function = xasprintf("%ssched_get_priority_min", arch_running()->syscall_prefix);
	int cue;
	uint32_t caller = start_caller(&cue);

	options.pids = &caller;
	selection_add(&options.selection, function);
	session_start(session, &options);
	session_run(session);
	if (write(cue, "", 1) != 1)
		die("the process to be recorded has ended too soon");
	while (session_wait(session, -1, NSEC_PER_SEC))
		session_drain(session, false);
	session_stop(session);
	session_close(session);
	waitpid((pid_t)caller, NULL, 0);
	if (!rehearsal.entered)
		die("it recorded nothing of a call of %s", function);
	_exit(STATUS_DONE);
}

/* The last error among the lines that come through @fd, or NULL. */
static char *read_error(int fd)
{
	char *line = NULL, *error = NULL;
	FILE *said = fdopen(fd, "r");
	size_t size = 0;

	if (!said)
		die("out of memory");
	while (getline(&line, &size, said) > 0) {
		if (strncmp(line, ERROR_LABEL, strlen(ERROR_LABEL)) != 0)
			continue;
		free(error);
		*strchrnul(line, '\n') = '\0';
		error = xstrdup(line + strlen(ERROR_LABEL));
	}
	free(line);
	fclose(said);
	return error;
}

char *rehearse(const char *engine, enum xtrace_clock clock)
{
	int ends[2], status = 0;
	pid_t child;
	char *error;

	/* If SIGCHLD came ignored, the kernel would keep no status. */
	signal(SIGCHLD, SIG_DFL);
	child = fork_with_pipe(ends);
	if (!child) {
		dup2(ends[1], STDERR_FILENO);
		record_one_call(engine, clock);
	}
	close(ends[1]);
	error = read_error(ends[0]);
	waitpid(child, &status, 0);

	if (!status) {
		free(error);
		return NULL;
	}
	if (WIFSIGNALED(status) && !error)
		return xasprintf("recording was ended by a signal: %s",
				 strsignal(WTERMSIG(status)));
	return error ?: xstrdup("recording failed");
}
