/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_REFUSAL_H
#define XTRACE_SLED_REFUSAL_H

#include "sled/function.h"

#define REFUSAL_NAME_SIZE 20

void xtrace_refusal_judge(struct function *function);
const char *xtrace_refusal_name(const struct function *function, char buffer[REFUSAL_NAME_SIZE]);

#endif
