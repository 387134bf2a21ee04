/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_COMPAT_FS_H
#define XTRACE_COMPAT_FS_H

#include <linux/fs.h>

#include "compat/config.h"

/* With both of these, a device can be mapped at offsets that do not fit a long. */
#ifdef HAVE_FOP_UNSIGNED_OFFSET
#define LARGE_OFFSET_OPERATIONS	.fop_flags = FOP_UNSIGNED_OFFSET,
#define LARGE_OFFSET_MODE	0
#else
#define LARGE_OFFSET_OPERATIONS
#define LARGE_OFFSET_MODE	FMODE_UNSIGNED_OFFSET
#endif

#endif
