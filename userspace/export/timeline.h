/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_EXPORT_TIMELINE_H
#define XTRACE_EXPORT_TIMELINE_H

#include "view/explain/explain.h"

/*
 * What happened when in an explanation's worst call, by the clock: {"slices", "omitted"}. A
 * slice is [depth, start, length, state, name, detail], in no order. The call itself has the
 * depth 0, and starts at 0. A pause has no name. Of very many, the shortest are only counted.
 */
json_t *timeline_json(const struct explanation *explanation);

#endif
