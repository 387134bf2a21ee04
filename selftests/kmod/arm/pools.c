// SPDX-License-Identifier: GPL-2.0
/* Constants that read as returns, and returns with a condition. A wrong result is a warning. */
#include "subject.h"

#define BX_LR		0xe12fff1e
#define POP_R4_PC	0xe8bd8010
#define WORDS		".word " __stringify(BX_LR) ", " __stringify(POP_R4_PC) "\n"

SUBJECT u32 pools_ahead(void)
{
	u32 word;

	asm volatile("ldr %0, 1f; b 2f; 1: .word " __stringify(BX_LR) "; 2:" : "=r"(word));
	return word;
}

SUBJECT u32 pools_behind(void)
{
	u32 word;

	asm volatile("b 2f; 1: .word " __stringify(POP_R4_PC) "; 2: ldr %0, 1b" : "=r"(word));
	return word;
}

SUBJECT u64 pools_pair(void)
{
	u64 pair;

	asm volatile("adr r2, 1f; ldrd %Q0, %R0, [r2]; b 2f; 1:" WORDS "2:" : "=r"(pair) : : "r2");
	return pair;
}

/* It leaves by another return for each remainder of 3, and gives that. */
SUBJECT u32 pools_conditional(u32 remainder)
{
	register u32 r0 asm("r0") = remainder;

	asm volatile("cmp r0, #1; bxeq lr; push {r4, lr}; poplo {r4, pc}; pop {r4, lr}"
		     : "+r"(r0) : : "cc");
	return r0;
}

static notrace void run_all(unsigned long round, unsigned long value)
{
	WARN_ON_ONCE(pools_ahead() != BX_LR);
	WARN_ON_ONCE(pools_behind() != POP_R4_PC);
	WARN_ON_ONCE(pools_pair() != ((u64)POP_R4_PC << 32 | BX_LR));
	WARN_ON_ONCE(pools_conditional(round % 3) != round % 3);
}

static const struct subject_action actions[] = {
	{ "all", run_all },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: literal pools and conditional returns");
MODULE_LICENSE("GPL");
