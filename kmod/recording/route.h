/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_ROUTE_H
#define XTRACE_RECORDING_ROUTE_H

#include <linux/types.h>

bool routes_update(void);
void routes_expire(void);
bool routes_see_off(void);

#endif
