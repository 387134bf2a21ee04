// SPDX-License-Identifier: GPL-2.0
/* Before 6.4, a kallsyms callback is given a module. */
#include <linux/kallsyms.h>

#ifdef HAVE_KALLSYMS_MODULE
typedef int callback(void *data, const char *name, struct module *mod, unsigned long address);
#else
typedef int callback(void *data, const char *name, unsigned long address);
#endif

static_assert(__same_type(kallsyms_on_each_symbol, int (callback *, void *)));
