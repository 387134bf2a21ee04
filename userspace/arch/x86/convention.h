/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ARCH_X86_CONVENTION_H
#define XTRACE_ARCH_X86_CONVENTION_H

#include "arch/arch.h"

#define X86_WORD_SIZE 8

int x86_place_argument(struct placement *placement, const struct value_type *type);
enum result_place x86_place_result(struct placement *placement, const struct value_type *type);

#endif
