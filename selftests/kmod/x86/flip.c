// SPDX-License-Identifier: GPL-2.0
/* "flip" has the kernel rewrite a jump and a return, which "pass" runs through. */
#include <linux/jump_label.h>
#include <linux/static_call.h>

#include "subject.h"

static DEFINE_STATIC_KEY_FALSE(key);
static unsigned long taken;
module_param(taken, ulong, 0444);

static void count(void)
{
	taken++;
}

/* Its trampoline is a return for as long as it has no target. */
DEFINE_STATIC_CALL_NULL(flip_call, count);

static void pass(void)
{
	void (*trampoline)(void) = STATIC_CALL_TRAMP(flip_call);

	if (static_branch_unlikely(&key))
		count();
	/* A direct call would be patched in place, and never reach it. */
	OPTIMIZER_HIDE_VAR(trampoline);
	trampoline();
}

static void flip(void)
{
	static_branch_enable(&key);
	static_branch_disable(&key);
	static_call_update(flip_call, &count);
	static_call_update(flip_call, NULL);
}

SUBJECT_ACTION(pass, pass())
SUBJECT_ACTION(flip, flip())

static const struct subject_action actions[] = {
	{ "pass", run_pass },
	{ "flip", run_flip },
	{}
};

module_subject(actions);
MODULE_DESCRIPTION("xtrace selftests: text that the kernel rewrites");
MODULE_LICENSE("GPL");
