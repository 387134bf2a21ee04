/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_ENTRY_H
#define XTRACE_SLED_ENTRY_H

int entries_attach(void);
void entries_detach(void);
void entries_exit(void);

#endif
