/* SPDX-License-Identifier: GPL-2.0 */
/* The options that record, start and top share. */
#ifndef XTRACE_CMD_RECORDING_H
#define XTRACE_CMD_RECORDING_H

#include "cmd/selecting.h"
#include "record/options.h"

enum {
	OPTION_DURATION = OPTION_AFTER_SELECTING,
	OPTION_CLOCK,
	OPTION_ARGS,
	OPTION_UNDER,
	OPTION_TRIGGER,
	OPTION_COUNT,
	OPTION_MAX_OVERHEAD,
	OPTION_SHARE,
	OPTION_ENGINE,
	OPTION_DUMP_ON_OOPS,
	OPTION_VALUE,
	OPTION_WHERE,
	OPTION_STACK,
	OPTION_NO_OTHER_TASKS,
};

/* A verb that does not take one of these tables includes it hidden, and says why it refuses. */
extern const struct option_row recording_options[], saving_options[], running_options[];
extern const struct option_row output_option[], oops_option[];

/* As --args=@count does. */
void recording_want_arguments(struct record_options *options, unsigned int count);
/* Deals with any of them but -o. */
void recording_option(struct record_options *options, int option);
/* Takes the command from the operands, and sees that the options agree. */
void recording_operands(struct record_options *options, int argc, char **argv);
void recording_options_free(struct record_options *options);

#endif
