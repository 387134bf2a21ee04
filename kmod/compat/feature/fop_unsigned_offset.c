// SPDX-License-Identifier: GPL-2.0
/* 6.12 moved the flag from the file to its operations. */
#include <linux/fs.h>

#ifdef HAVE_FOP_UNSIGNED_OFFSET
static_assert(sizeof(FOP_UNSIGNED_OFFSET));
#else
static_assert(sizeof(FMODE_UNSIGNED_OFFSET));
#endif
