/* SPDX-License-Identifier: GPL-2.0 */
/* What only the module's engine can do: a flight recording that outlives its process. */
#ifndef XTRACE_ENGINE_KMOD_KMOD_H
#define XTRACE_ENGINE_KMOD_KMOD_H

#include "engine/engine.h"

void kmod_persist(struct engine *engine, bool persist);
struct engine *kmod_attach(uint32_t id);

extern const struct engine_ops kmod_engine;

#endif
