// SPDX-License-Identifier: GPL-2.0
/* Takes all free addresses within 160 MiB of @around, so that nothing else can be put there. */
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#define REACH (SZ_128M + SZ_32M)

static unsigned long around, address;
module_param(around, ulong, 0444);
module_param(address, ulong, 0444);
MODULE_PARM_DESC(address, "Of __get_vm_area_caller(), which is not exported");

static struct vm_struct *areas[4096];
static unsigned int nr_areas;

static int __init take_addresses(void)
{
	typeof(__get_vm_area_caller) *get_area = (void *)address;
	unsigned long size = SZ_128M;

	while (size >= PAGE_SIZE && nr_areas < ARRAY_SIZE(areas)) {
		areas[nr_areas] = get_area(size, VM_MAP, around - REACH, around + REACH, NULL);
		if (areas[nr_areas])
			nr_areas++;
		else
			size /= 2;
	}
	return 0;
}
module_init(take_addresses);

static void __exit free_addresses(void)
{
	while (nr_areas)
		free_vm_area(areas[--nr_areas]);
}
module_exit(free_addresses);

MODULE_DESCRIPTION("xtrace selftests: no room within a branch's range");
MODULE_LICENSE("GPL");
