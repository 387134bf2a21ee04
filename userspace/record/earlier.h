/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording is written under its own name, so that it can be read even after kill -9. These
 * keep the files that had that name: no recording that fails costs an earlier one.
 */
#ifndef XTRACE_RECORD_EARLIER_H
#define XTRACE_RECORD_EARLIER_H

/* Makes @path PATH.old. If the program ends before earlier_let_go(), it is put back. */
void earlier_move_aside(const char *path);

/* The new recording is whole, so what was PATH.old can go. */
void earlier_let_go(void);

#endif
