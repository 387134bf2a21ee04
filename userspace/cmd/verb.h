/* SPDX-License-Identifier: GPL-2.0 */
/* Each verb's file registers it with VERB(); the linker collects them. */
#ifndef XTRACE_CMD_VERB_H
#define XTRACE_CMD_VERB_H

#include "cmd/options.h"

enum verb_group {
	VERB_PREPARE,
	VERB_RECORD,
	VERB_READ,
	NR_VERB_GROUPS
};

struct verb {
	const char *name;
	enum verb_group group;
	const char *summary; /* a line of "xtracectl --help" */
	const char *usage;   /* what follows "usage: xtracectl NAME " */
	const char *description;
	const struct option_row *options;
	const char *operands; /* what they are, as an option's argument says it; or NULL */
	bool takes_command;   /* so its options end at the first operand */
	int (*run)(int argc, char **argv); /* argv[0] is the verb; returns the exit status */
};

#define VERB(verb_name, ...)                                                             \
	static const struct verb verb_##verb_name = { .name = #verb_name, __VA_ARGS__ }; \
	static const struct verb *const verb_entry_##verb_name                           \
		__attribute__((used, section("xtrace_verbs"))) = &verb_##verb_name

/* The linker marks the ends of the section that VERB() fills. */
extern const struct verb *const first_verb[] __asm__("__start_xtrace_verbs") __attribute__((weak));
extern const struct verb *const end_of_verbs[] __asm__("__stop_xtrace_verbs") __attribute__((weak));

/* Declares "verb", a pointer to each verb's pointer. */
#define for_each_verb() \
	for (const struct verb *const *verb = first_verb; verb < end_of_verbs; verb++)

/* NULL if there is none of that name. */
const struct verb *verb_named(const char *name);

#endif
