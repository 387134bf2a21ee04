// SPDX-License-Identifier: GPL-2.0
/* "fill 1 ADDRESS" takes all free addresses within 160 MiB, so that nothing else can be put there. */
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "subject.h"

#define REACH (SZ_128M + SZ_32M)

static unsigned long address;
module_param(address, ulong, 0444);
MODULE_PARM_DESC(address, "Of __get_vm_area_caller(), which is not exported");

static struct vm_struct *areas[4096];
static unsigned int nr_areas;

static void take_addresses(unsigned long around)
{
	typeof(__get_vm_area_caller) *get_area = (void *)address;
	unsigned long size = SZ_128M;

	if (WARN_ON(around < MODULES_VADDR + REACH))
		return;
	while (size >= PAGE_SIZE && nr_areas < ARRAY_SIZE(areas)) {
		areas[nr_areas] = get_area(size, VM_MAP, around - REACH, around + REACH, NULL);
		if (areas[nr_areas])
			nr_areas++;
		else
			size /= 2;
	}
}

static void free_addresses(void)
{
	while (nr_areas)
		free_vm_area(areas[--nr_areas]);
}

SUBJECT_ACTION(fill, take_addresses(value))
SUBJECT_ACTION(clear, free_addresses())

static const struct subject_action actions[] = {
	{ "fill", run_fill },
	{ "clear", run_clear },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: no room within a branch's range");
MODULE_LICENSE("GPL");
