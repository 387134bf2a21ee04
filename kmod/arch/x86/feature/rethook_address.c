// SPDX-License-Identifier: GPL-2.0
/* From 6.5, a rethook handler is given the return address. */
#include <linux/rethook.h>

#ifdef HAVE_RETHOOK_ADDRESS
void handler(struct rethook_node *node, void *data, unsigned long address, struct pt_regs *regs);
#else
void handler(struct rethook_node *node, void *data, struct pt_regs *regs);
#endif

static_assert(__same_type(&handler, rethook_handler_t));
