/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_SUSPEND_H
#define XTRACE_RECORDING_SUSPEND_H

void xtrace_suspend_init(void);
void xtrace_suspend_exit(void);

#endif
