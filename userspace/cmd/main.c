// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "base/nearest.h"
#include "cmd/complete.h"
#include "cmd/help.h"
#include "cmd/manual.h"
#include "cmd/parser.h"

static const struct verb *find_verb(const char *name)
{
	struct nearest nearest = { .wanted = name };

	if (verb_named(name))
		return verb_named(name);
	for_each_verb()
		nearest_offer(&nearest, (*verb)->name);
	die_usage("there is no verb '%s'%s", name, nearest_suggestion(&nearest));
}

static int dispatch(int argc, char **argv)
{
	if (!argc) {
		help_overview(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "version")) {
		if (argc > 1)
			die_usage("%s does not take '%s'", argv[0], argv[1]);
		puts("xtracectl " XTRACE_RELEASE);
		return STATUS_DONE;
	}
	/* For the shells' completions, and for docs/man/make-pages. */
	if (!strcmp(argv[0], "--complete") && argc > 1) {
		complete(argc - 1, argv + 1);
		return STATUS_DONE;
	}
	if (!strcmp(argv[0], "--manual")) {
		manual_print(argc > 1 ? find_verb(argv[1]) : NULL);
		return STATUS_DONE;
	}
	if (!strcmp(argv[0], "help") && argc > 2)
		die_usage("help takes one verb, and not '%s' too", argv[2]);
	if (!strcmp(argv[0], "help") && argc > 1)
		return verb_run(find_verb(argv[1]), 2, (char *[]){ argv[1], "--help", NULL });
	if (!strcmp(argv[0], "help") || !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
		help_overview(stdout);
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
