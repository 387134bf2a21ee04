/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ENGINE_BPF_ENGINE_H
#define XTRACE_ENGINE_BPF_ENGINE_H

#include "engine/engine.h"

extern const struct engine_ops bpf_engine;

#endif
