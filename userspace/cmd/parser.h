/* SPDX-License-Identifier: GPL-2.0 */
/* Parses a verb's command line. */
#ifndef XTRACE_CMD_PARSER_H
#define XTRACE_CMD_PARSER_H

#include <getopt.h>

#include "base/table.h"
#include "cmd/verb.h"

int verb_run(const struct verb *verb, int argc, char **argv);

/*
 * getopt_long() on the running verb's table. It deals with --help, --json, --csv and wrong
 * usage itself. Returns -1 at the end.
 */
int next_option(int argc, char **argv);
/* What --json or --csv chose. */
enum output_format output_format(void);
/* A usage error if operands are left. */
void expect_no_operands(int argc, char **argv);

#endif
