/* SPDX-License-Identifier: GPL-2.0 */
/* The global selection: functions that stay patched with no process alive. */
#ifndef XTRACE_ENGINE_KMOD_ENABLED_H
#define XTRACE_ENGINE_KMOD_ENABLED_H

#include "symbols/selection.h"

/* Each changes nothing, and returns false having said why, if the selection is faulty. */
bool enabled_add(const struct selection *selection);
/* An empty selection is all. */
bool enabled_remove(const struct selection *selection);

#endif
