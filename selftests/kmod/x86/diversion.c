// SPDX-License-Identifier: GPL-2.0
/* A livepatch that replaces subject_other(), and counts the calls that it gets. */
#include <linux/livepatch.h>
#include <linux/module.h>

static unsigned long calls;
module_param(calls, ulong, 0644);

static unsigned long diverted_other(unsigned long value)
{
	calls++;
	return value + 2;
}

static struct klp_func functions[] = {
	{ .old_name = "subject_other", .new_func = diverted_other },
	{}
};

static struct klp_object objects[] = {
	{ .name = "subject", .funcs = functions },
	{}
};

static struct klp_patch patch = { .mod = THIS_MODULE, .objs = objects };

static int __init diversion_init(void)
{
	return klp_enable_patch(&patch);
}

static void __exit diversion_exit(void)
{
}

module_init(diversion_init);
module_exit(diversion_exit);
MODULE_DESCRIPTION("xtrace selftests: a livepatch");
MODULE_LICENSE("GPL");
MODULE_INFO(livepatch, "Y");
