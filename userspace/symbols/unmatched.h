/* SPDX-License-Identifier: GPL-2.0 */
/* Why a pattern matches no function, and what to type instead. */
#ifndef XTRACE_SYMBOLS_UNMATCHED_H
#define XTRACE_SYMBOLS_UNMATCHED_H

#include "symbols/selection.h"

bool pattern_takes_module(const struct pattern *pattern, const char *module);
bool module_is_present(const struct catalog *catalog, const struct pattern *pattern);

/* Whether modprobe could load a module that @pattern names. */
bool module_is_installed(const struct pattern *pattern);

/* @flags are SELECT_*. */
void complain_of_no_match(struct catalog *catalog, unsigned int flags,
			  const struct pattern *pattern);

#endif
