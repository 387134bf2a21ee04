// SPDX-License-Identifier: GPL-2.0
/*
 * Lockdown, raised under a loaded module. It cannot be lowered, so this has a boot to itself.
 */
#include <fcntl.h>
#include <kselftest_harness.h>

#include "lib/abi.h"

static bool raise_lockdown(const char *level)
{
	return write(open("/sys/kernel/security/lockdown", O_WRONLY), level, strlen(level)) > 0;
}

TEST(integrity_allows_all_and_confidentiality_nothing)
{
	__u32 leaf = abi_function("subject_leaf");
	struct abi_socket control;
	int fd;

	abi_connect(&control);
	ASSERT_TRUE(raise_lockdown("integrity"));
	fd = abi_create(&(struct xtrace_config){ .buffer_size = XTRACE_MIN_BUFFER });
	EXPECT_EQ(0, abi_select(&control, XTRACE_CMD_ENABLE, abi_info(fd).id, leaf));
	EXPECT_EQ(0, abi_ioctl(fd, XTRACE_IOC_START, 0));

	ASSERT_TRUE(raise_lockdown("confidentiality"));
	EXPECT_EQ(0, abi_count_allowed(&control, fd));
	EXPECT_NE(NULL, strstr(control.reason, "lockdown"));

	/* Undoing needs no permission. */
	close(fd);
	EXPECT_EQ(0, system("rmmod xtrace"));
}

TEST_HARNESS_MAIN
