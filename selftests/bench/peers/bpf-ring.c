// SPDX-License-Identifier: GPL-2.0
/*
 * Attaches ring.bpf.c to a function while a command runs, and writes the number of
 * calls that reached the ring to a file. The ring is read only afterwards, so the
 * command pays for no wake-ups.
 */
#include <bpf/libbpf.h>
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ring.skel.h"

static int ignore_event(void *context __attribute__((unused)), void *event __attribute__((unused)),
			size_t size __attribute__((unused)))
{
	return 0;
}

static int aim(struct bpf_program *program, const char *function)
{
	return bpf_program__set_autoload(program, true) ?:
		       bpf_program__set_attach_target(program, 0, function);
}

int main(int argc, char **argv)
{
	struct ring_buffer *reader;
	struct ring_bpf *programs;
	FILE *out;
	int status, events, asks;
	pid_t pid;

	if (argc < 5)
		errx(2,
		     "usage: bpf-ring FILE FUNCTION everyone|command|bare|inode|large COMMAND...");

	programs = ring_bpf__open();
	if (!programs)
		err(1, "cannot open the programs");
	programs->rodata->filtered = !strcmp(argv[3], "command");
	programs->rodata->bare = !strcmp(argv[3], "bare");
	programs->rodata->with_inode = !strcmp(argv[3], "inode");
	programs->rodata->only_large = !strcmp(argv[3], "large");
	asks = programs->rodata->with_inode || programs->rodata->only_large;
	if (aim(asks ? programs->progs.ask_on_entry : programs->progs.on_entry, argv[2]) ||
	    aim(asks ? programs->progs.ask_on_exit : programs->progs.on_exit, argv[2]) ||
	    ring_bpf__load(programs) || ring_bpf__attach(programs))
		err(1, "cannot attach to %s", argv[2]);
	reader = ring_buffer__new(bpf_map__fd(programs->maps.ring), ignore_event, NULL, NULL);
	if (!reader)
		err(1, "cannot map the ring");

	pid = fork();
	if (!pid) {
		programs->bss->watched = getpid();
		execvp(argv[4], argv + 4);
		err(1, "%s", argv[4]);
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		err(1, "%s", argv[4]);

	events = ring_buffer__consume(reader) + (int)programs->bss->runs;
	out = fopen(argv[1], "w");
	if (!out || fprintf(out, "%d\n", events / 2) < 0 || fclose(out))
		err(1, "%s", argv[1]);
	ring_buffer__free(reader);
	ring_bpf__destroy(programs);
	return status != 0;
}
