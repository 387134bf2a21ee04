/* SPDX-License-Identifier: GPL-2.0 */
/* A 32-bit kernel cannot run the BPF programs. An arm64 one can, for a tool of either width. */
#include "arch/arm64/bpf.h"
