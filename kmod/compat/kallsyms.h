/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_COMPAT_KALLSYMS_H
#define XTRACE_COMPAT_KALLSYMS_H

#include <linux/kallsyms.h>

#include "compat/config.h"

/* The parameters of a callback of kallsyms_on_each_symbol(). */
#ifdef HAVE_KALLSYMS_MODULE
#define KALLSYMS_CALLBACK(data, name, address) \
	void *data, const char *name, struct module *unused, unsigned long address
#else
#define KALLSYMS_CALLBACK(data, name, address) void *data, const char *name, unsigned long address
#endif

#endif
