// SPDX-License-Identifier: GPL-2.0
/* From 6.16, batched text patching goes by other names. */
#include <linux/cache.h>
#include <asm/text-patching.h>

#ifdef HAVE_SMP_TEXT_POKE
void *used = smp_text_poke_batch_add;
#else
void *used = text_poke_queue;
#endif
