/* SPDX-License-Identifier: GPL-2.0 */
/* Pager, colour and progress. Each does nothing unless it has a terminal. */
#ifndef XTRACE_BASE_TERMINAL_H
#define XTRACE_BASE_TERMINAL_H

#include <stdbool.h>

#include "base/message.h"

/* Sends standard output through $XTRACE_PAGER, $PAGER or less, until the program ends. */
void pager_start(void);
/* Whether standard output ends up on a terminal, if only through the pager. */
bool output_is_terminal(void);
/* The terminal's columns, or 80; and its rows, or 24. */
int terminal_width(void);
int terminal_height(void);

enum colour {
	COLOUR_RESET,
	COLOUR_BOLD,
	COLOUR_DIM,
	COLOUR_RED,
	COLOUR_GREEN,
	COLOUR_YELLOW,
	COLOUR_BLUE,
};

/* The escape sequence for standard output: "" without a terminal, or with $NO_COLOR. */
const char *colour(enum colour which);

/* Rewrites one line on standard error, ten times a second at most. A message clears it. */
void progress(const char *format, ...) PRINTF_LIKE(1);
void progress_clear(void);
/* The same, and no more is shown: the output that has begun takes its place. */
void progress_end(void);
/* progress() for work that is often over at once. It is silent for most of a second. */
void progress_of_work(const char *what, double done);

#endif
