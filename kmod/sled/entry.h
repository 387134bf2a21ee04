/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_ENTRY_H
#define XTRACE_SLED_ENTRY_H

int xtrace_entries_attach(void);
void xtrace_entries_detach(void);
void xtrace_entries_exit(void);

#endif
