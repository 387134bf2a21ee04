/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_OBJECT_H
#define XTRACE_SLED_OBJECT_H

#include "sled/function.h"

struct object *xtrace_object_create(struct module *mod, bool init);
void xtrace_object_free(struct object *object);

#endif
