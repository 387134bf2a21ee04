/* SPDX-License-Identifier: GPL-2.0 */
/* Takes links down in parallel, and without holding the user up. */
#ifndef XTRACE_ENGINE_BPF_DETACH_H
#define XTRACE_ENGINE_BPF_DETACH_H

#include "engine/bpf/links.h"

/* Shows progress. Once interrupted(), it soon returns, and the rest goes on unattended. */
void detach_links(const struct link_pair *pairs, size_t count);

#endif
