/* SPDX-License-Identifier: GPL-2.0 */
/* Follows each errno from the call that began it to its fate. */
#ifndef XTRACE_VIEW_ERRORS_FOLLOW_H
#define XTRACE_VIEW_ERRORS_FOLLOW_H

#include "calls/calls.h"
#include "view/errors/findings.h"

/* Makes one pass, and adds to @findings. */
void errors_follow(struct source *source, const struct calls_options *options,
		   struct findings *findings);

#endif
