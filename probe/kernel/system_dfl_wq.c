// SPDX-License-Identifier: GPL-2.0
/* From 6.17, the unbound workqueue has a new name. 7.3 warns of the old one. */
#include <linux/workqueue.h>

#ifdef HAVE_SYSTEM_DFL_WQ
void *probe = &system_dfl_wq;
#else
void *probe = &system_unbound_wq;
#endif
