/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_COMPAT_MM_H
#define XTRACE_COMPAT_MM_H

#include <linux/mm.h>

#include "compat/config.h"

#ifndef HAVE_VM_FLAGS_CLEAR
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#endif
