/* SPDX-License-Identifier: GPL-2.0 */
/* Nothing that a module can reach makes this kernel distrust its counter. */
static inline void distrust_counter(void)
{
	WARN_ON(1);
}
