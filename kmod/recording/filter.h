/* SPDX-License-Identifier: GPL-2.0 */
/* Sets up and frees the task filter, which log/filter.c tests. */
#ifndef XTRACE_RECORDING_FILTER_H
#define XTRACE_RECORDING_FILTER_H

#include "base/reason.h"
#include "log/filter.h"

int xtrace_filter_init(struct filter *filter, const struct xtrace_config *config,
		       struct xtrace_reason *why);
void xtrace_filter_free(struct filter *filter);
void xtrace_filter_adopt(struct filter *filter);
void xtrace_filter_attach(struct filter *filter);
bool xtrace_filter_target_is_gone(const struct filter *filter);

#endif
