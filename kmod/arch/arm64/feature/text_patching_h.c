// SPDX-License-Identifier: GPL-2.0
/* 6.13 renamed the header. */
#ifdef HAVE_TEXT_PATCHING_H
#include <asm/text-patching.h>
#else
#include <asm/patching.h>
#endif

int (*patch)(void *addresses[], u32 insns[], int count) = aarch64_insn_patch_text;
