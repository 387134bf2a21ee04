// SPDX-License-Identifier: GPL-2.0
/* A function with an instruction moved out of it, as the linker does for erratum 843419. */
#include "subject.h"

SUBJECT unsigned long veneer_user(unsigned long value)
{
	/* The clobber makes the function keep its return address on the stack. */
	asm volatile("	mov x10, %0\n"
		     "	b e843419_veneer\n"
		     "1:	mov %0, x10\n"
		     "	.pushsection .text.unlikely, \"ax\"\n"
		     "	.type e843419_veneer, @function\n"
		     "e843419_veneer:\n"
		     "	add x10, x10, #1\n"
		     "	b 1b\n"
		     "	.size e843419_veneer, 8\n"
		     "	.popsection"
		     : "+r"(value) : : "x10", "x30");
	return value;
}

SUBJECT void veneer_outer(unsigned long value)
{
	WARN_ON_ONCE(veneer_user(value) != value + 1);
}

SUBJECT_ACTION(outer, veneer_outer(round))

static const struct subject_action actions[] = {
	{ "outer", run_outer },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: a linker's veneer");
MODULE_LICENSE("GPL");
