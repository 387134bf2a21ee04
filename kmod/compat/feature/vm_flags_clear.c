// SPDX-License-Identifier: GPL-2.0
/* From 6.3, the flags of a mapping are constant, and are changed through helpers. */
#include <linux/mm.h>

#ifdef HAVE_VM_FLAGS_CLEAR
void *used = vm_flags_clear;
#else
static_assert(__same_type(&((struct vm_area_struct *)0)->vm_flags, unsigned long *));
#endif
