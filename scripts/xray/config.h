/* SPDX-License-Identifier: GPL-2.0 */
/* Included in every C file that xtrace-make builds, between kconfig.h and compiler_types.h. */

#if defined(__clang__) && defined(CONFIG_CC_IS_GCC)
/* Per-CPU variables in a named address space: another spelling of the same accesses. */
#undef CONFIG_CC_HAS_NAMED_AS
#undef CONFIG_USE_X86_SEG_SUPPORT
#endif
