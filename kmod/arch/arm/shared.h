/* SPDX-License-Identifier: GPL-2.0 */
/* What the module and userspace/arch/arm must agree on. */
#ifndef XTRACE_ARCH_ARM_SHARED_H
#define XTRACE_ARCH_ARM_SHARED_H

#define ARCH_ARGUMENT_REGISTERS	4
#define ARCH_RESULT_REGISTERS	2
#define ARCH_XRAY_SLED_SIZE	28

/* The prologue; push {lr}; the site */
#define ARCH_MAX_ENTRY_OFFSET	48

/* The timer and the IPIs have handlers, as devices do. */
#define ARCH_VECTORS(X)

#endif
