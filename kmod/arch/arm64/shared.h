/* SPDX-License-Identifier: GPL-2.0 */
/* What the module and userspace/arch/arm64 must agree on. */
#ifndef XTRACE_ARCH_ARM64_SHARED_H
#define XTRACE_ARCH_ARM64_SHARED_H

#define ARCH_ARGUMENT_REGISTERS	8
#define ARCH_RESULT_REGISTERS	2
#define ARCH_XRAY_SLED_SIZE	32

/* [bti c]; mov x9, x30; the site */
#define ARCH_MAX_ENTRY_OFFSET	8

/* The timer and the IPIs have handlers, as devices do. */
#define ARCH_VECTORS(X)

#endif
