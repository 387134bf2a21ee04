// SPDX-License-Identifier: GPL-2.0
/* Arguments and results of every kind. "echo all > /proc/values" calls each function once. */
#include <linux/slab.h>

#include "subject.h"

enum values_mood { VALUES_SAD = -3, VALUES_GLAD = 7 };

struct values_pair {
	long first;
	int second;
};

struct values_bits {
	unsigned int low : 3;
	int negative : 5;
	short array[2];
};

struct values_large {
	long a, b, c;
};

/* Defeats constant folding. */
static long unknown = 1;
module_param(unknown, long, 0444);

SUBJECT s8 values_integers(s8 tiny, u16 small, int negative, u32 big, s64 wide, bool flag)
{
	return tiny;
}

SUBJECT enum values_mood values_enums(enum values_mood mood, enum pid_type of_core)
{
	return VALUES_GLAD;
}

SUBJECT const char *values_names(const char *name, const char *absent_name, const char *wild_name,
				 const char *endless_name)
{
	return "result";
}

SUBJECT const char *values_private(const char *secret, const char *name, int len)
{
	return secret;
}

SUBJECT void *values_pointer(struct list_head *head)
{
	return ERR_PTR(-ENOMEM);
}

SUBJECT int values_errno(void)
{
	return -EINVAL;
}

SUBJECT struct values_pair values_small(struct values_bits bits, struct values_pair pair)
{
	return (struct values_pair){ pair.first + 1, pair.second - 1 };
}

SUBJECT struct values_large values_large(int before, struct values_large large, int after)
{
	return (struct values_large){ large.c, large.b, large.a };
}

/* On x86 the pair finds one register left, so it goes on the stack and @f takes the register. */
SUBJECT long values_stack(long a, long b, long c, long d, long e, struct values_pair pair, int f,
			  char g, long h)
{
	return h;
}

/* GCC makes a clone without @constant, whose first register holds @kept. */
static noinline long values_cloned(long constant, long kept)
{
	WRITE_ONCE(unknown, 1);
	return constant * kept;
}

static notrace void call_each(void)
{
	char *endless = kzalloc(1000, GFP_KERNEL);

	if (!endless)
		return;
	memset(endless, 'x', 999);
	values_integers(-5, 65535, -70000, 4000000000U, -(1LL << 40), true);
	values_enums(VALUES_SAD, PIDTYPE_PGID);
	values_private("hunter2", "dir/rest", 3);
	values_names("a \"name\"\n", NULL, LIST_POISON1, endless);
	values_pointer((void *)-0x1234);
	values_errno();
	values_small((struct values_bits){ 5, -2, { 10, -20 } }, (struct values_pair){ 100, -200 });
	values_large(1, (struct values_large){ 2, 3, 4 }, 5);
	values_stack(1, 2, 3, 4, 5, (struct values_pair){ 6, 7 }, 8, 9, 10);
	WRITE_ONCE(unknown, values_cloned(3, READ_ONCE(unknown) + 41) / 126);
	kfree(endless);
}

SUBJECT_ACTION(all, call_each())

static const struct subject_action actions[] = {
	{ "all", run_all },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: arguments and results");
MODULE_LICENSE("GPL");
