// SPDX-License-Identifier: GPL-2.0
/* From 6.4, a module is made of struct module_memory. */
#include <linux/module.h>

#ifdef HAVE_MODULE_MEMORY
int used = offsetof(struct module, mem[MOD_TEXT]);
#else
int used = offsetof(struct module, core_layout);
#endif
