// SPDX-License-Identifier: GPL-2.0
/* From 6.17, the unbound workqueue has a new name. 7.3 warns of the old one. */
#include <linux/workqueue.h>

#ifdef HAVE_SYSTEM_DFL_WQ
void *used = &system_dfl_wq;
#else
void *used = &system_unbound_wq;
#endif
