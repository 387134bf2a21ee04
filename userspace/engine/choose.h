/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ENGINE_CHOOSE_H
#define XTRACE_ENGINE_CHOOSE_H

#include "engine/engine.h"

/* The engine called @name; for NULL the module if it is loaded, else BPF, with a note. */
const struct engine_ops *engine_choose(const char *name);

#endif
