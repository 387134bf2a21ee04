// SPDX-License-Identifier: GPL-2.0
/* Shuts ftrace down, as ftrace does itself after an error. Only a reboot undoes that. */
#include <linux/module.h>

static unsigned long address;
module_param(address, ulong, 0444);
MODULE_PARM_DESC(address, "Of ftrace_kill(), which is not exported");

static int __init kill_ftrace(void)
{
	((void (*)(void))address)();
	return 0;
}
module_init(kill_ftrace);

MODULE_DESCRIPTION("xtrace selftests: the end of ftrace");
MODULE_LICENSE("GPL");
