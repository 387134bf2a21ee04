/* SPDX-License-Identifier: GPL-2.0 */
/* What only the module's engine can do: a flight recording that outlives its process. */
#ifndef XTRACE_ENGINE_KMOD_KMOD_H
#define XTRACE_ENGINE_KMOD_KMOD_H

#include "engine/engine.h"

void kmod_persist(struct engine *engine, bool persist);
struct engine *kmod_attach(uint32_t id);
/* As xtrace_status.caught_start. */
uint64_t kmod_caught_start(struct engine *engine);
/* Returns false unless it was paused, by a trigger that has been drained. */
bool kmod_rearm(struct engine *engine);
void kmod_set_note(struct engine *engine, const struct xtrace_note *note);
void kmod_get_note(struct engine *engine, struct xtrace_note *note);

extern const struct engine_ops kmod_engine;

#endif
