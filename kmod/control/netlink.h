/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CONTROL_NETLINK_H
#define XTRACE_CONTROL_NETLINK_H

int xtrace_family_init(void);
void xtrace_family_exit(void);

#endif
