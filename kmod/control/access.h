/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CONTROL_ACCESS_H
#define XTRACE_CONTROL_ACCESS_H

#include <linux/security.h>

#include "base/reason.h"

/* @is_admin is whether the caller has CAP_SYS_ADMIN in the initial user namespace. */
static inline int check_access(bool is_admin, struct xtrace_reason *why)
{
	if (!is_admin)
		return refuse(why, -EPERM,
			      "xtrace needs root: CAP_SYS_ADMIN, outside any user namespace");
	if (security_locked_down(LOCKDOWN_TRACEFS))
		return refuse(why, -EPERM, "the kernel's confidentiality lockdown forbids tracing");
	return 0;
}

#endif
