/* SPDX-License-Identifier: GPL-2.0 */
#include <asm/tsc.h>

/* Until a reboot. */
static inline void distrust_counter(void)
{
	mark_tsc_unstable("a test");
}
