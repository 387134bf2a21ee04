// SPDX-License-Identifier: GPL-2.0
/* A long pass says how far it has got, on a terminal. */
#include <kselftest_harness.h>
#include <pty.h>

#include "base/terminal.h"
#include "calls/calls.h"
#include "decode/input.h"
#include "lib/machine.h"

static const char *shown_on(int terminal)
{
	static char text[256];
	size_t length = 0;

	/* What is written reaches the other end a little later, so read up to a sign. */
	dprintf(STDERR_FILENO, "$");
	while (read(terminal, &text[length], 1) == 1 && text[length] != '$')
		length++;
	text[length] = '\0';
	return text;
}

TEST(only_work_that_lasts_is_shown)
{
	int terminal, screen, errors = dup(STDERR_FILENO), output = dup(STDOUT_FILENO);
	char at_first[256], later[256], at_last[256];

	ASSERT_EQ(0, openpty(&terminal, &screen, NULL, NULL, NULL));
	setenv("TERM", "xterm", 1);
	dup2(screen, STDERR_FILENO);
	dup2(screen, STDOUT_FILENO);
	progress_of_work("Reading", 0.1);
	stpcpy(at_first, shown_on(terminal));
	sleep(1);
	progress_of_work("Reading", 0.5);
	stpcpy(later, shown_on(terminal));
	progress_end();
	usleep(200000);
	progress_of_work("Reading", 0.9);
	stpcpy(at_last, shown_on(terminal));
	dup2(errors, STDERR_FILENO);
	dup2(output, STDOUT_FILENO);

	EXPECT_STREQ("", at_first);
	EXPECT_STREQ("\rReading: 50%\033[K\r", later);
	EXPECT_STREQ("\r\033[K", at_last);
}

static double told[256];
static size_t nr_told;

static void tell(double done)
{
	told[nr_told++] = done;
}

TEST(a_pass_goes_from_nothing_to_all)
{
	struct source *source;

	free(machine_run("progress.data", &(struct machine_plan){ 1, 40000, 2 }).calls);
	source = input_open("progress.data", NULL);
	calls_read(source, &(struct calls_options){ .progress = tell }, &(struct calls_ops){},
		   NULL);
	source->ops->close(source);

	ASSERT_GT(nr_told, 4);
	for (size_t i = 1; i < nr_told; i++)
		EXPECT_TRUE(told[i] > told[i - 1]);
	EXPECT_TRUE(told[0] == 0 && told[nr_told - 2] > 0.7 && told[nr_told - 1] == 1);
}

TEST_HARNESS_MAIN
