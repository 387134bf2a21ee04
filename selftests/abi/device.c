// SPDX-License-Identifier: GPL-2.0
/* /dev/xtrace: its life cycle, its limits, its mappings, and bad arguments. */
#include <kselftest_harness.h>
#include <limits.h>
#include <poll.h>

#include "base/memory.h"
#include "lib/abi.h"

static const struct xtrace_config smallest = { .buffer_size = XTRACE_MIN_BUFFER };

static const char *reason(int fd)
{
	static struct xtrace_reason reason;

	return ioctl(fd, XTRACE_IOC_REASON, &reason) ? "" : reason.text;
}

TEST(bad_configurations_are_refused_with_a_reason)
{
	static __u32 pids[XTRACE_MAX_PIDS + 1] = { [0 ... XTRACE_MAX_PIDS] = 1 };
	static __u32 no_such_pid = INT_MAX;
	static __u64 no_cpu, absent_cpu = 1ULL << 63;
	const struct xtrace_config bad[] = {
		{ .flags = 1U << 31 },
		{ .clock = XTRACE_CLOCK_MONO + 1 },
		{ .clock = UINT_MAX },
		{ .buffer_size = XTRACE_MIN_BUFFER / 4 },
		{ .buffer_size = XTRACE_MAX_BUFFER + 1 },
		{ .buffer_size = ULLONG_MAX },
		/* Within the limit, but more than the guest has. */
		{ .buffer_size = XTRACE_MAX_BUFFER },
		{ .pids = (uintptr_t)pids, .nr_pids = XTRACE_MAX_PIDS + 1 },
		{ .pids = (uintptr_t)pids, .nr_pids = UINT_MAX },
		{ .pids = (uintptr_t)&no_such_pid, .nr_pids = 1 },
		{ .pids = 8, .nr_pids = 1 },
		{ .pids = (unsigned long)-(16 << 20), .nr_pids = 1 },
		{ .cpus = 8, .cpus_size = 8 },
		{ .cpus = (uintptr_t)&no_cpu, .cpus_size = sizeof(no_cpu) },
		{ .cpus = (uintptr_t)&absent_cpu, .cpus_size = sizeof(absent_cpu) },
		{ .flags = XTRACE_RECORD_CGROUP, .cgroup_fd = -1 },
		{ .flags = XTRACE_RECORD_CGROUP, .cgroup_fd = STDIN_FILENO },
		{ .flags = XTRACE_RECORD_ON_EXEC },
		{ .max_overhead = UINT_MAX },
		{ .reserved[6] = 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		int fd = abi_open();

		EXPECT_NE(0, ioctl(fd, XTRACE_IOC_CREATE, &bad[i]))
		TH_LOG("configuration %zu was accepted", i);
		EXPECT_STRNE("", reason(fd))
		TH_LOG("configuration %zu", i);
		close(fd);
	}
}

TEST(a_refusal_leaves_the_descriptor_usable)
{
	int fd = abi_open();

	EXPECT_EQ(-EFAULT, abi_ioctl(fd, XTRACE_IOC_CREATE, 8));
	EXPECT_NE(0, ioctl(fd, XTRACE_IOC_CREATE, &(struct xtrace_config){ .clock = 99 }));
	ASSERT_EQ(0, ioctl(fd, XTRACE_IOC_CREATE, &smallest));
	EXPECT_EQ(-EFAULT, abi_ioctl(fd, XTRACE_IOC_INFO, 8));
	EXPECT_EQ(-EFAULT, abi_ioctl(fd, XTRACE_IOC_REASON, (unsigned long)-(16 << 20)));
	EXPECT_EQ(-ENOTTY, abi_ioctl(fd, _IO(XTRACE_IOC_MAGIC, 0x7f), 0));
	EXPECT_EQ(0, abi_ioctl(fd, XTRACE_IOC_START, 0));
}

TEST(nothing_works_before_create)
{
	static const unsigned long requests[] = { XTRACE_IOC_INFO,    XTRACE_IOC_START,
						  XTRACE_IOC_STOP,    XTRACE_IOC_FLUSH,
						  XTRACE_IOC_PERSIST, XTRACE_IOC_RELEASE,
						  XTRACE_IOC_ATTACH };
	struct pollfd device = { .fd = abi_open(), .events = POLLIN };
	struct xtrace_info info;

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++)
		EXPECT_NE(0, ioctl(device.fd, requests[i], &info));
	EXPECT_NE(0, abi_try_mmap(device.fd, XTRACE_MMAP_STATUS, ABI_PAGE, PROT_READ, MAP_SHARED));
	ASSERT_LE(0, poll(&device, 1, 0));
	EXPECT_FALSE(device.revents & POLLIN);
}

TEST(life_cycle)
{
	struct pollfd device = { .fd = abi_create(&smallest), .events = POLLIN };
	volatile struct xtrace_status *status = abi_mmap(device.fd, XTRACE_MMAP_STATUS, ABI_PAGE,
							 PROT_READ);
	struct xtrace_info info = abi_info(device.fd);

	EXPECT_EQ(XTRACE_STATE_CREATED, (int)status->state);
	EXPECT_NE(XTRACE_CLOCK_DEFAULT, (int)info.clock);
	EXPECT_EQ(0ULL, info.start_time);
	EXPECT_NE(0, ioctl(device.fd, XTRACE_IOC_CREATE, &smallest));
	EXPECT_NE(0, ioctl(device.fd, XTRACE_IOC_PERSIST, 1));

	ASSERT_EQ(0, ioctl(device.fd, XTRACE_IOC_START));
	EXPECT_EQ(XTRACE_STATE_RUNNING, (int)status->state);
	EXPECT_NE(0, ioctl(device.fd, XTRACE_IOC_START));

	ASSERT_EQ(0, ioctl(device.fd, XTRACE_IOC_STOP));
	EXPECT_EQ(XTRACE_STATE_STOPPED, (int)status->state);
	EXPECT_NE(0, ioctl(device.fd, XTRACE_IOC_START));
	ASSERT_EQ(1, poll(&device, 1, 0));
	EXPECT_TRUE(device.revents & POLLHUP);

	info = abi_info(device.fd);
	EXPECT_LT(info.start_time, info.stop_time);
	EXPECT_LE(info.stop_time, info.now);
}

TEST(one_recording_too_many_is_refused)
{
	int fds[XTRACE_MAX_RECORDINGS], extra = abi_open();

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = abi_create(&smallest);
	EXPECT_EQ(-EBUSY, abi_ioctl(extra, XTRACE_IOC_CREATE, (unsigned long)&smallest));
	EXPECT_STRNE("", reason(extra));
	close(fds[2]);
	EXPECT_EQ(0, ioctl(extra, XTRACE_IOC_CREATE, &smallest));
}

TEST(only_the_readers_page_can_be_written)
{
	static const struct {
		__u64 offset;
		size_t size;
	} maps[] = { { XTRACE_MMAP_STATUS, ABI_PAGE },
		     { XTRACE_MMAP_RING(1), ABI_PAGE },
		     { XTRACE_MMAP_CHUNKS(1), XTRACE_MIN_BUFFER } };
	const int writable = PROT_READ | PROT_WRITE;
	int fd = abi_create(&smallest);
	FILE *memory = fopen("/proc/self/mem", "w");

	ASSERT_NE(NULL, memory);
	for (size_t i = 0; i < ARRAY_SIZE(maps); i++) {
		void *address = abi_mmap(fd, maps[i].offset, maps[i].size, PROT_READ);

		EXPECT_NE(0, abi_try_mmap(fd, maps[i].offset, maps[i].size, writable, MAP_SHARED));
		EXPECT_NE(0, abi_try_mmap(fd, maps[i].offset, maps[i].size, writable, MAP_PRIVATE));
		EXPECT_NE(0, mprotect(address, maps[i].size, writable));
		/* As a debugger would, which overrides a page's protection. */
		EXPECT_EQ(-1, pwrite(fileno(memory), "x", 1, (off_t)(uintptr_t)address));
	}
	EXPECT_EQ(0, abi_try_mmap(fd, XTRACE_MMAP_READER(1), ABI_PAGE, writable, MAP_SHARED));
}

TEST(no_mapping_reaches_past_its_end)
{
	static const __u64 offsets[] = { XTRACE_MMAP_STATUS, XTRACE_MMAP_RING(0),
					 XTRACE_MMAP_CHUNKS(0), XTRACE_MMAP_READER(0) };
	/* A 32-bit system call takes 32 bits of page number. */
	const unsigned int far_cpu = sizeof(long) == 4 ? 255 : 1 << 26;
	const size_t beyond = XTRACE_MIN_BUFFER + ABI_PAGE;
	int fd = abi_create(&smallest);
	void *page = abi_mmap(fd, XTRACE_MMAP_READER(0), ABI_PAGE, PROT_READ);

	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		EXPECT_NE(0, abi_try_mmap(fd, offsets[i], beyond, PROT_READ, MAP_SHARED));
		EXPECT_NE(0,
			  abi_try_mmap(fd, offsets[i] + beyond, ABI_PAGE, PROT_READ, MAP_SHARED));
	}
	EXPECT_NE(0, abi_try_mmap(fd, 4ULL << 32, ABI_PAGE, PROT_READ, MAP_SHARED));
	EXPECT_EQ(-ENXIO, abi_try_mmap(fd, XTRACE_MMAP_RING(abi_info(fd).nr_cpus), ABI_PAGE,
				       PROT_READ, MAP_SHARED));
	EXPECT_EQ(-ENXIO,
		  abi_try_mmap(fd, XTRACE_MMAP_RING(far_cpu), ABI_PAGE, PROT_READ, MAP_SHARED));
	EXPECT_EQ(MAP_FAILED, mremap(page, ABI_PAGE, 2 * ABI_PAGE, MREMAP_MAYMOVE));
}

TEST(a_mapping_outlives_its_descriptor)
{
	int fd = abi_create(&smallest);
	volatile struct xtrace_ring *ring = abi_mmap(fd, XTRACE_MMAP_RING(1), ABI_PAGE, PROT_READ);

	close(fd);
	EXPECT_EQ(1U, ring->cpu);
	EXPECT_EQ(XTRACE_MIN_BUFFER / XTRACE_CHUNK_SIZE, (__u64)ring->nr_chunks);
}

/* Mostly zeros and small numbers, so that many get past the first check. */
TEST(random_ioctls_are_harmless)
{
	int accepted = 0;

	srandom(1);
	for (int round = 0; round < 40; round++) {
		int fd = abi_open();

		for (int i = 0; i < 12; i++) {
			__u32 words[sizeof(struct xtrace_config) / 4] = { [2] = XTRACE_MIN_BUFFER };

			words[random() % ARRAY_SIZE(words)] = random() >> random() % 31;
			accepted += !ioctl(fd, XTRACE_IOC_CREATE, words);
			ioctl(fd, _IO(XTRACE_IOC_MAGIC, 0x42 + random() % 6),
			      random() >> random() % 32);
		}
		ioctl(fd, XTRACE_IOC_PERSIST, 0);
		close(fd);
	}
	EXPECT_LT(5, accepted);
	for (int i = 0; i < XTRACE_MAX_RECORDINGS; i++)
		abi_create(&smallest);
}

TEST_HARNESS_MAIN
