// SPDX-License-Identifier: GPL-2.0
#include "base/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

#define PROGRESS_PERIOD (100 * NSEC_PER_MSEC)
#define PROGRESS_DELAY (700 * NSEC_PER_MSEC)

static pid_t pager;
static int progress_fd = STDERR_FILENO; /* or the terminal that it was, before the pager; or -1 */
static bool progress_shown;

static bool is_capable_terminal(int fd)
{
	return isatty(fd) && strcmp(getenv("TERM") ?: "", "dumb") != 0;
}

bool output_is_terminal(void)
{
	static int known = -1;

	if (known < 0)
		known = is_capable_terminal(STDOUT_FILENO);
	return known;
}

static struct winsize terminal_size(void)
{
	struct winsize size;

	for (int fd = STDERR_FILENO; fd >= 0; fd--)
		if (!ioctl(fd, TIOCGWINSZ, &size) && size.ws_col)
			return size;
	return (struct winsize){ .ws_row = 24, .ws_col = 80 };
}

int terminal_width(void)
{
	return terminal_size().ws_col;
}

int terminal_height(void)
{
	return terminal_size().ws_row;
}

static void pager_finish(void)
{
	fflush(stdout);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	signal(SIGINT, SIG_IGN);
	waitpid(pager, NULL, 0);
}

void pager_start(void)
{
	char *command = getenv("XTRACE_PAGER") ?: getenv("PAGER") ?: "less 2> /dev/null || cat";
	char *argv[] = { "sh", "-c", command, NULL };
	posix_spawn_file_actions_t actions;
	int ends[2];

	if (pager || !output_is_terminal() || !*command || pipe2(ends, O_CLOEXEC))
		return;
	progress_clear();
	fflush(stdout);
	setenv("LESS", "FRSX", 0);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	if (!posix_spawn(&pager, "/bin/sh", &actions, NULL, argv, environ)) {
		dup2(ends[1], STDOUT_FILENO);
		/* Or the pager would paint over the warnings. */
		if (isatty(STDERR_FILENO)) {
			progress_fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
			dup2(ends[1], STDERR_FILENO);
		}
		atexit(pager_finish);
	}
	posix_spawn_file_actions_destroy(&actions);
	close(ends[0]);
	close(ends[1]);
}

const char *colour(enum colour which)
{
	static const char *const sequences[] = {
		[COLOUR_RESET] = "\033[m",   [COLOUR_BOLD] = "\033[1m",
		[COLOUR_DIM] = "\033[2m",    [COLOUR_RED] = "\033[31m",
		[COLOUR_GREEN] = "\033[32m", [COLOUR_YELLOW] = "\033[33m",
		[COLOUR_BLUE] = "\033[34m",
	};

	return output_is_terminal() && !*(getenv("NO_COLOR") ?: "") ? sequences[which] : "";
}

void progress(const char *format, ...)
{
	static uint64_t due;
	uint64_t now = monotonic_ns();
	char text[256];
	va_list args;

	if (now < due)
		return;
	due = now + PROGRESS_PERIOD;
	if (!is_capable_terminal(progress_fd))
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	/* The cursor goes back, so that what another program prints is not appended to this. */
	dprintf(progress_fd, "\r%.*s\033[K\r", terminal_width() - 1, text);
	progress_shown = true;
}

void progress_clear(void)
{
	if (!progress_shown)
		return;
	dprintf(progress_fd, "\r\033[K");
	progress_shown = false;
}

void progress_end(void)
{
	progress_clear();
	progress_fd = -1;
}

/* A pipe may lead to the user's own pager, and time spent waiting for that is no work. */
static uint64_t time_at_work(void)
{
	static int piped = -1;
	struct stat status;

	if (piped < 0)
		piped = !pager && !fstat(STDOUT_FILENO, &status) && S_ISFIFO(status.st_mode);
	return piped ? (uint64_t)clock() * (NSEC_PER_SEC / CLOCKS_PER_SEC) : monotonic_ns();
}

void progress_of_work(const char *what, double done)
{
	static uint64_t start;

	if (progress_fd < 0)
		return;
	if (!start && !is_capable_terminal(progress_fd))
		progress_end();
	start = start ?: time_at_work();
	if (time_at_work() - start >= PROGRESS_DELAY)
		progress("%s: %.0f%%", what, 100 * done);
}
