/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CONTROL_DEVICE_H
#define XTRACE_CONTROL_DEVICE_H

int xtrace_device_init(void);
void xtrace_device_exit(void);

#endif
