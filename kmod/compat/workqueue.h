/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_COMPAT_WORKQUEUE_H
#define XTRACE_COMPAT_WORKQUEUE_H

#include <linux/workqueue.h>

#include "compat/config.h"

#ifndef HAVE_SYSTEM_DFL_WQ
#define system_dfl_wq system_unbound_wq
#endif

#endif
