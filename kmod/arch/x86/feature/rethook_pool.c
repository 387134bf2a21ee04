// SPDX-License-Identifier: GPL-2.0
/* From 6.7, a rethook allocates its own nodes. */
#include <linux/rethook.h>

#ifdef HAVE_RETHOOK_POOL
static_assert(__same_type(rethook_alloc, struct rethook *(void *, rethook_handler_t, int, int)));
#else
static_assert(__same_type(rethook_alloc, struct rethook *(void *, rethook_handler_t)));
#endif
