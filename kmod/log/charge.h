/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_CHARGE_H
#define XTRACE_LOG_CHARGE_H

#include "log/slow.h"

void xtrace_charge_detour(struct event *event);
void xtrace_charge_call(struct event *event, struct cost way);
void xtrace_charge_other_hooks(struct event *event, const struct tracee *callee);
void xtrace_charge_return(struct event *event, const struct hook *hook);

#endif
