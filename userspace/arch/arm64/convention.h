/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ARCH_ARM64_CONVENTION_H
#define XTRACE_ARCH_ARM64_CONVENTION_H

#include "arch/arch.h"

#define ARM64_WORD_SIZE 8

int arm64_place_argument(struct placement *placement, const struct value_type *type);
enum result_place arm64_place_result(struct placement *placement, const struct value_type *type);

#endif
