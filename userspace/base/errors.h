/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's error numbers, with those that never reach user space. */
#ifndef XTRACE_BASE_ERRORS_H
#define XTRACE_BASE_ERRORS_H

#define MAX_ERRNO 4095

/* "ENOENT", "ERESTARTSYS", or NULL. */
const char *errno_name(int number);

/* The other way, in either case. 0 if there is no such name. */
int errno_number(const char *name);

#endif
