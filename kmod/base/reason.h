/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_BASE_REASON_H
#define XTRACE_BASE_REASON_H

#include <linux/kernel.h>
#include <xtrace/device.h>

/*
 * Writes the message for the user into @why, and evaluates to @err. Netlink's own extended
 * acknowledgement will not do: it cannot be formatted before 6.2, and is short after that.
 */
#define refuse(why, err, ...) (snprintf((why)->text, sizeof((why)->text), __VA_ARGS__), (err))

#endif
