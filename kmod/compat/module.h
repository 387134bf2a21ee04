/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_COMPAT_MODULE_H
#define XTRACE_COMPAT_MODULE_H

#include <linux/module.h>

#include "compat/config.h"

#ifdef HAVE_MODULE_MEMORY
#define module_text_base(mod, init) ((mod)->mem[(init) ? MOD_INIT_TEXT : MOD_TEXT].base)
#define module_text_size(mod, init) ((mod)->mem[(init) ? MOD_INIT_TEXT : MOD_TEXT].size)
#else
#define module_text_base(mod, init) (((init) ? &(mod)->init_layout : &(mod)->core_layout)->base)
#define module_text_size(mod, init) \
	(((init) ? &(mod)->init_layout : &(mod)->core_layout)->text_size)
#endif

#endif
