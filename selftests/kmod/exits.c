// SPDX-License-Identifier: GPL-2.0
/*
 * Every way out of a function.
 *
 *   echo WAY COUNT US > /proc/exits
 *
 * calls exits_WAY(), which lasts US microseconds in a callee, and then exits_after(),
 * which lasts four times that. A wrong result is a kernel warning.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/static_call.h>

#include "subject.h"
#include "ways.h"

/* For a function that leaves by assembly. Clang reasons from the body of all but a weak one. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#define IN_ASSEMBLY __weak
#else
#define IN_ASSEMBLY SUBJECT
#endif

SUBJECT unsigned long exits_callee(unsigned long us)
{
	subject_spin(us * NSEC_PER_USEC);
	return us;
}

SUBJECT void exits_after(unsigned long us)
{
	subject_spin(4 * us * NSEC_PER_USEC);
}

SUBJECT unsigned long exits_plain(unsigned long us)
{
	us = exits_callee(us);
	no_tail_call();
	return us;
}

IN_ASSEMBLY unsigned long exits_direct(unsigned long us)
{
	leave_by(JUMP("exits_callee"), us);
	__builtin_unreachable();
}

IN_ASSEMBLY unsigned long exits_chain(unsigned long us)
{
	leave_by(JUMP("exits_direct"), us);
	__builtin_unreachable();
}

static unsigned long (*callee_pointer)(unsigned long) __used = exits_callee;

SUBJECT __no_sanitize_address unsigned long exits_indirect(unsigned long us)
{
	return (*(typeof(callee_pointer) volatile *)&callee_pointer)(us);
}

DEFINE_STATIC_CALL(exits_call, exits_callee);

SUBJECT unsigned long exits_static(unsigned long us)
{
	return static_call(exits_call)(us);
}

/* A section to themselves keeps these two within a byte's reach. */
SUBJECT __section(".text.near") unsigned long exits_near(unsigned long us)
{
	return exits_callee(us);
}

IN_ASSEMBLY __section(".text.near") unsigned long exits_short(unsigned long us)
{
	leave_by(SHORT_JUMP("exits_near"), us);
	__builtin_unreachable();
}

/* These two return at once for 0, so that both of their exits can be taken. */
IN_ASSEMBLY unsigned long exits_conditional(unsigned long us)
{
	leave_by(JUMP_UNLESS_0("exits_callee"), us);
	return 0;
}

IN_ASSEMBLY unsigned long exits_cold(unsigned long us)
{
	leave_by(JUMP_UNLESS_0("exits_cold.cold")
		 ".pushsection .text.unlikely, \"ax\"\n"
		 ".type exits_cold.cold, STT_FUNC\n"
		 "exits_cold.cold:" CALL("exits_callee") RETURN
		 ".size exits_cold.cold, . - exits_cold.cold\n"
		 ".popsection", us);
	return 0;
}

/* An indirect jump with a label beside it, as the architecture's compilers have it. */
IN_ASSEMBLY unsigned long exits_labelled(unsigned long us)
{
	leave_by(LABELLED_JUMP, us);
	return 0;
}

/* These two jump to each other until @count is 0. */
IN_ASSEMBLY unsigned long exits_ping(unsigned long count)
{
	leave_by(COUNT_AND_JUMP("exits_pong"), count);
	return 0;
}

IN_ASSEMBLY unsigned long exits_pong(unsigned long count)
{
	leave_by(COUNT_AND_JUMP("exits_ping"), count);
	return 0;
}

SUBJECT notrace unsigned long exits_hidden(unsigned long us)
{
	subject_spin(us * NSEC_PER_USEC);
	return us;
}

SUBJECT unsigned long exits_untraceable(unsigned long us)
{
	return exits_hidden(us);
}

SUBJECT unsigned long exits_sleeper(unsigned long us)
{
	usleep_range(us, us);
	return us;
}

SUBJECT unsigned long exits_sleeping(unsigned long us)
{
	return exits_sleeper(us);
}

/* Every argument register, some words of stack, and both result registers. */
SUBJECT wide_t exits_wide_callee(long us, long a, long b, long c, long d, long e, long f, long g,
				 long h, long i)
{
	subject_spin(us * NSEC_PER_USEC);
	return (wide_t)(a << 24 | b << 20 | c << 16 | d << 12 | e << 8 | f << 4 | (g + h - i))
		       << BITS_PER_LONG | us;
}

SUBJECT wide_t exits_wide_jump(long us, long a, long b, long c, long d, long e, long f, long g,
			       long h, long i)
{
	return exits_wide_callee(us, a, b, c, d, e, f, g, h, i);
}

SUBJECT unsigned long exits_wide(unsigned long us)
{
	wide_t result = exits_wide_jump(us, 1, 2, 3, 4, 5, 6, 8, 9, 10);

	WARN_ON_ONCE(result >> BITS_PER_LONG != 0x1234567);
	return result;
}

/* For kprobes: how far into exits_probed() its return is. A nop comes before. */
extern unsigned int return_offset;
module_param(return_offset, uint, 0444);

IN_ASSEMBLY unsigned long exits_probed(unsigned long us)
{
	leave_by(CALL("exits_callee") "nop; 1:" RETURN
		 ".pushsection .data; .balign 4\n"
		 "return_offset: .long 1b - exits_probed\n"
		 ".popsection", us);
	__builtin_unreachable();
}

#define WAY(name) \
	SUBJECT_ACTION(name, WARN_ON_ONCE(exits_##name(value) != value); exits_after(value))

WAY(plain)
WAY(direct)
WAY(chain)
WAY(indirect)
WAY(static)
WAY(short)
WAY(conditional)
WAY(cold)
WAY(labelled)
WAY(untraceable)
WAY(sleeping)
WAY(wide)
WAY(probed)
SUBJECT_ACTION(ping, exits_ping(value))

SUBJECT int exits_never(void *done)
{
	kthread_complete_and_exit(done, 0);
}

static notrace void run_never(unsigned long round, unsigned long value)
{
	DECLARE_COMPLETION_ONSTACK(done);

	if (!IS_ERR(kthread_run(exits_never, &done, "never")))
		wait_for_completion(&done);
}

/* Points the static call at exits_sleeper() for 1, and back for 0. */
static notrace void run_retarget(unsigned long round, unsigned long value)
{
	static_call_update(exits_call, value ? exits_sleeper : exits_callee);
}

static const struct subject_action actions[] = {
	{ "plain", run_plain },
	{ "direct", run_direct },
	{ "chain", run_chain },
	{ "indirect", run_indirect },
	{ "static", run_static },
	{ "short", run_short },
	{ "conditional", run_conditional },
	{ "cold", run_cold },
	{ "labelled", run_labelled },
	{ "ping", run_ping },
	{ "untraceable", run_untraceable },
	{ "sleeping", run_sleeping },
	{ "wide", run_wide },
	{ "probed", run_probed },
	{ "never", run_never },
	{ "retarget", run_retarget },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: every way out of a function");
MODULE_LICENSE("GPL");
