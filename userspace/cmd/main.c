// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "base/nearest.h"
#include "cmd/verb.h"

/* The linker marks the ends of the section that VERB() fills. */
extern const struct verb *const first_verb[] __asm__("__start_xtrace_verbs") __attribute__((weak));
extern const struct verb *const end_of_verbs[] __asm__("__stop_xtrace_verbs") __attribute__((weak));

static void print_usage(FILE *out)
{
	static const char *const headings[] = {
		[VERB_PREPARE] = "Choose what to trace",
		[VERB_RECORD] = "Record",
		[VERB_READ] = "Read a recording",
	};

	fputs("usage: xtracectl VERB [OPTIONS]\n\nTraces the calls of kernel functions.\n", out);
	for (size_t group = 0; group < ARRAY_SIZE(headings); group++) {
		fprintf(out, "\n%s:\n", headings[group]);
		for (const struct verb *const *verb = first_verb; verb < end_of_verbs; verb++)
			if ((*verb)->group == group)
				fprintf(out, "  %-10s%s\n", (*verb)->name, (*verb)->summary);
	}
	fputs("\n'xtracectl VERB --help' describes a verb; 'xtracectl --version' gives the release.\n",
	      out);
}

static const struct verb *find_verb(const char *name)
{
	struct nearest nearest = { .wanted = name };

	for (const struct verb *const *verb = first_verb; verb < end_of_verbs; verb++) {
		if (!strcmp((*verb)->name, name))
			return *verb;
		nearest_offer(&nearest, (*verb)->name);
	}
	die_usage("there is no verb '%s'%s", name, nearest_suggestion(&nearest));
}

static int dispatch(int argc, char **argv)
{
	if (!argc) {
		print_usage(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "version")) {
		if (argc > 1)
			die_usage("%s does not take '%s'", argv[0], argv[1]);
		puts("xtracectl " XTRACE_RELEASE);
		return STATUS_DONE;
	}
	if (!strcmp(argv[0], "help") && argc > 2)
		die_usage("help takes one verb, and not '%s' too", argv[2]);
	if (!strcmp(argv[0], "help") && argc > 1)
		return verb_run(find_verb(argv[1]), 2, (char *[]){ argv[1], "--help", NULL });
	if (!strcmp(argv[0], "help") || !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
		print_usage(stdout);
		return STATUS_DONE;
	}
	return verb_run(find_verb(argv[0]), argc, argv);
}

int main(int argc, char **argv)
{
	int status;

	setvbuf(stderr, NULL, _IOLBF, 0);
	json_set_alloc_funcs(xmalloc, free);
	status = dispatch(argc - 1, argv + 1);
	if ((fflush(stdout) || ferror(stdout)) && errno != EPIPE)
		die("cannot write to standard output: %m");
	return status;
}
