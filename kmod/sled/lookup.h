/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_LOOKUP_H
#define XTRACE_SLED_LOOKUP_H

#include "sled/function.h"

struct function *xtrace_object_function_at(const struct object *object, unsigned long address);
struct cold_part *xtrace_object_cold_part_at(const struct object *object, unsigned long address);

#endif
