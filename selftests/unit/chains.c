// SPDX-License-Identifier: GPL-2.0
/* Waits whose every nanosecond is known, among tasks that are not watched. */
#include <kselftest_harness.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "decode/input.h"
#include "lib/synthetic.h"
#include "view/explain/explain.h"

#define PATH "chains.data"
#define SUBJECT 1
#define MOST_TASKS 2000
#define NET_RX 3

static struct synthetic *s;
static struct xtrace_task others[MOST_TASKS];

/* The subject begins its one call on CPU 0. */
static void begin(uint32_t flags)
{
	s = synthetic_open(PATH,
			   &(struct recording_info){ .engine = "kmod",
						     .clock_hz = NSEC_PER_SEC,
						     .flags = XTRACE_RECORD_SCHEDULER | flags });
	for (uint32_t tid = 0; tid < MOST_TASKS; tid++) {
		others[tid] = (struct xtrace_task){ tid, 0, tid, tid };
		snprintf(others[tid].name, sizeof(others[tid].name), "t%u", tid);
	}
	synthetic_task(s, 0, SUBJECT, "subject");
	synthetic_enter(s, 100, "request");
}

static void enter(uint64_t time, uint32_t tid)
{
	synthetic_sized(s, time, XTRACE_KIND_OTHER_TASK, 0, 0, &others[tid], sizeof(*others));
}

static void leave(uint64_t time, uint32_t tid, unsigned int how)
{
	synthetic_sized(s, time, XTRACE_KIND_OTHER_LEAVE, how, tid, NULL, 0);
	others[tid].run++;
}

static void wake(uint64_t time, uint32_t waker, uint32_t tid, uint32_t interrupt)
{
	synthetic_sized(s, time, XTRACE_KIND_WAKE,
			interrupt ? XTRACE_WAKE_BY_SOFTIRQ : XTRACE_WAKE_BY_TASK, tid,
			&(struct xtrace_wakeup){ others[waker], time, 0, interrupt },
			sizeof(struct xtrace_wakeup));
}

static void end(uint64_t time, unsigned int cpu)
{
	synthetic_cpu(s, cpu);
	synthetic_task(s, time, SUBJECT, "subject");
	synthetic_exit(s, time);
	synthetic_close(s, time + 1);
}

/* "name state=ns" for each link of the first cause. */
static const char *chain_from(uint64_t from)
{
	static bool functions[XTRACE_MAX_FUNCTIONS];
	static char told[4096];
	const struct calls_options options = { .from = from };
	struct explain_question question = { input_open(PATH, NULL), &options, "request",
					     functions };
	FILE *out = fmemopen(memset(told, 0, sizeof(told)), sizeof(told), "w");
	struct explanation explanation;
	char name[PAUSE_CAUSE_SIZE];

	memset(functions, true, sizeof(functions));
	if (!explain_gather(&explanation, &question))
		abort();
	explain_rank(&explanation);
	for (size_t i = 0; i < explanation.causes->chain.length; i++) {
		const struct link *link = &explanation.causes->chain.links[i];

		fprintf(out, "%s%s %s=%jd", i ? ", " : "",
			actor_name(question.source->recording, &link->actor, name),
			state_name(link->actor.state), (intmax_t)link->extra);
	}
	fclose(out);
	explain_clear(&explanation);
	question.source->ops->close(question.source);
	return told;
}

#define EXPECT_CHAIN(expected, from)                \
	do {                                        \
		const char *got = chain_from(from); \
                                                    \
		EXPECT_STREQ(expected, got);        \
	} while (0)

/* Task 2 has slept since before the recording, and task 3 has run since then. */
static void pass_a_lock_on(void)
{
	synthetic_leave(s, 100, XTRACE_LEAVE_BLOCKED);
	synthetic_cpu(s, 1);
	enter(0, 3);
	wake(8100, 3, 2, 0);
	synthetic_cpu(s, 2);
	enter(8100, 2);
	wake(10100, 2, SUBJECT, 0);
	leave(10100, 2, XTRACE_LEAVE_SLEEPING);
	end(10100, 2);
}

TEST(each_moment_belongs_to_the_last_task_that_the_path_reaches)
{
	begin(0);
	pass_a_lock_on();
	EXPECT_CHAIN("t2 sleeping=0, t2 running=2000, t3 running=8000", 0);
	EXPECT_CHAIN("t2 sleeping=0, t2 running=2000, t3 running=8000", 50);
}

TEST(a_task_that_may_have_run_on_another_cpu_is_not_taken_to_have_slept)
{
	begin(XTRACE_RECORD_SOME_CPUS);
	pass_a_lock_on();
	EXPECT_CHAIN("t2 running=2000", 0);
}

TEST(nor_is_one_whose_switches_may_have_been_lost)
{
	begin(0);
	synthetic_leave(s, 100, XTRACE_LEAVE_BLOCKED);
	synthetic_cpu(s, 1);
	enter(0, 3);
	synthetic_drop(s, true);
	leave(200, 3, XTRACE_LEAVE_SLEEPING);
	synthetic_drop(s, false);
	enter(6100, 3);
	wake(10100, 3, SUBJECT, 0);
	end(10100, 2);
	EXPECT_CHAIN("t3 running=4000", 0);
}

TEST(a_softirq_leads_to_the_task_that_raised_it_and_a_child_to_its_parent)
{
	begin(0);
	synthetic_leave(s, 100, XTRACE_LEAVE_SLEEPING);
	enter(100, 2);
	synthetic_sized(s, 3100, XTRACE_KIND_FORK, 0, 3, NULL, 0);
	leave(3100, 2, XTRACE_LEAVE_SLEEPING);
	enter(3100, 3);
	synthetic_sized(s, 9100, XTRACE_KIND_RAISE, NET_RX, 0, NULL, 0);
	wake(10100, 3, SUBJECT, XTRACE_INTERRUPT(XTRACE_IRQ_SOFT, NET_RX));
	leave(10100, 3, XTRACE_LEAVE_DEAD);
	end(10100, 0);
	EXPECT_CHAIN("softirq NET_RX interrupt=1000, t2 running=3000, t3 running=6000", 0);
}

TEST(a_task_waits_behind_those_of_the_queue_that_it_is_on)
{
	begin(0);
	synthetic_leave(s, 100, XTRACE_LEAVE_RUNNABLE);
	enter(100, 2);
	synthetic_cpu(s, 1);
	enter(0, 3);
	synthetic_sized(s, 7100, XTRACE_KIND_MIGRATE, 1, SUBJECT, NULL, 0);
	leave(10100, 3, XTRACE_LEAVE_SLEEPING);
	end(10100, 1);
	EXPECT_CHAIN("t2 running=7000, t3 running=3000", 0);
}

TEST(a_holder_that_is_preempted_leads_to_who_had_its_cpu)
{
	begin(0);
	synthetic_leave(s, 100, XTRACE_LEAVE_BLOCKED);
	enter(100, 2);
	leave(1100, 2, XTRACE_LEAVE_RUNNABLE);
	enter(1100, 3);
	leave(10100, 3, XTRACE_LEAVE_SLEEPING);
	enter(10100, 2);
	wake(10100, 2, SUBJECT, 0);
	leave(10100, 2, XTRACE_LEAVE_SLEEPING);
	end(10100, 0);
	EXPECT_CHAIN("t2 running=1000, t2 runnable=9000, t3 running=0", 0);
}

TEST(the_holder_ends_the_chain_however_many_pass_the_lock_on)
{
	const char *chain;

	begin(0);
	synthetic_leave(s, 100, XTRACE_LEAVE_BLOCKED);
	enter(100, 2);
	for (uint32_t tid = 2; tid < MOST_TASKS; tid++) {
		uint32_t next = tid + 1 < MOST_TASKS ? tid + 1 : SUBJECT;

		wake(1000100 + tid - 2, tid, next, 0);
		leave(1000100 + tid - 2, tid, XTRACE_LEAVE_SLEEPING);
		if (next != SUBJECT)
			enter(1000100 + tid - 2, next);
	}
	end(1000100 + MOST_TASKS, 0);
	chain = chain_from(0);
	EXPECT_EQ(chain, strstr(chain, "t1999 sleeping=0, "));
	EXPECT_STREQ(" t2 running=1000000", strrchr(chain, ',') + 1);
}

TEST_HARNESS_MAIN
