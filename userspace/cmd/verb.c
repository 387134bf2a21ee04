// SPDX-License-Identifier: GPL-2.0
#include "cmd/verb.h"

#include <string.h>

const struct verb *verb_named(const char *name)
{
	for_each_verb()
		if (!strcmp((*verb)->name, name))
			return *verb;
	return NULL;
}
