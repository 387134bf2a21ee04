/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_MODULES_H
#define XTRACE_SELECT_MODULES_H

int xtrace_modules_init(void);
void xtrace_modules_exit(void);

#endif
