/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CMD_MANUAL_H
#define XTRACE_CMD_MANUAL_H

#include "cmd/verb.h"

/* The parts of a manual page that the verb's tables give, in scdoc(5). NULL is for xtracectl(8). */
void manual_print(const struct verb *verb);

#endif
