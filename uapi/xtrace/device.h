/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * /dev/xtrace: a descriptor owns one recording.
 *
 *   open, CREATE, select functions (netlink.h), mmap, START,
 *   { poll, read chunks, FLUSH now and then }, STOP, read the rest, close
 *
 * The last close, however it comes, undoes the recording and nothing else.
 * Every operation needs CAP_SYS_ADMIN in the initial user namespace, and is
 * refused under confidentiality lockdown. Fields called "reserved" must be zero.
 */
#ifndef _UAPI_XTRACE_DEVICE_H
#define _UAPI_XTRACE_DEVICE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define XTRACE_DEVICE		"/dev/xtrace"

#define XTRACE_MAX_RECORDINGS	6
#define XTRACE_MAX_PIDS		1024
#define XTRACE_MIN_BUFFER	(64ULL << 10)
#define XTRACE_MAX_BUFFER	(2ULL << 30)

enum xtrace_clock {
	XTRACE_CLOCK_DEFAULT,	/* COUNTER where the kernel trusts it, else MONO */
	XTRACE_CLOCK_COUNTER,	/* the CPU's own */
	XTRACE_CLOCK_TSC = XTRACE_CLOCK_COUNTER,
	XTRACE_CLOCK_TSCP,	/* only on x86 */
	XTRACE_CLOCK_MONO,
};

/* Record what is enabled globally, as that changes, besides its own selection. */
#define XTRACE_RECORD_ENABLED	(1U << 0)
/* Overwrite the oldest chunks; otherwise a full ring drops the newest records. */
#define XTRACE_RECORD_FLIGHT	(1U << 1)
/* Log arguments and results, as each function's struct xtrace_capture says. */
#define XTRACE_RECORD_ARGS	(1U << 2)
/* The first of @pids is watched only from its next exec. */
#define XTRACE_RECORD_ON_EXEC	(1U << 3)
/* @cgroup_fd is valid. */
#define XTRACE_RECORD_CGROUP	(1U << 4)
/* Print each CPU's last calls on the console after an oops or a panic. */
#define XTRACE_RECORD_OOPS	(1U << 5)
/* On the CPUs of @cpus, log how all tasks are switched and woken, whether watched or not. */
#define XTRACE_RECORD_SCHEDULER	(1U << 6)
/* The last trigger pauses the recording, until XTRACE_IOC_REARM, and does not stop it. */
#define XTRACE_RECORD_REARMS	(1U << 7)
/* Only in xtrace_info, beside SCHEDULER: @cpus leaves some out. */
#define XTRACE_RECORD_SOME_CPUS	(1U << 31)

/* A task is watched if it passes every filter given. The creating process never is. */
struct xtrace_config {
	__u32 flags;		/* XTRACE_RECORD_* */
	__u32 clock;		/* enum xtrace_clock */
	__u64 buffer_size;	/* for each CPU, rounded up to a power of two; 0 means 16 MiB */
	__u64 pids;		/* address of @nr_pids __u32: processes, with descendants */
	__u64 cpus;		/* address of a CPU bitmap of @cpus_size bytes; none means all */
	__u32 nr_pids;
	__u32 cpus_size;
	__s32 cgroup_fd;	/* a cgroup2 directory, or the next one of that path, and below */
	__u32 max_overhead;	/* parts in a million of the watched tasks' time; 0 for no limit */
	__u32 max_triggers;	/* stop after this many have fired; 0 means 1 */
	__u32 reserved[7];
};

enum xtrace_state {
	XTRACE_STATE_CREATED,
	XTRACE_STATE_RUNNING,
	XTRACE_STATE_STOPPED,	/* by STOP, or by its last trigger */
};

struct xtrace_info {
	__u32 id;		/* names the recording over netlink */
	__u32 flags;		/* XTRACE_RECORD_* */
	__u32 clock;		/* never XTRACE_CLOCK_DEFAULT */
	__u32 nr_cpus;		/* CPU numbers are below this */
	__u64 clock_hz;
	__u64 buffer_size;
	__u64 now;		/* the clock, at this ioctl */
	__u64 start_time;	/* the clock at START, or 0 */
	__u64 stop_time;	/* the clock when it stopped or paused, or 0 */
	__u64 start_realtime;	/* CLOCK_REALTIME at START, in nanoseconds */
	__u32 call_cost_ps;	/* picoseconds that the fastest way adds to a call, at CREATE */
	__u32 inner_cost_ps;	/* the part of that which falls between the call's own two times */
	__u32 max_overhead;
	__u32 reserved;
	__u64 realtime;		/* CLOCK_REALTIME at @stop_time, or if that is 0 at @now */
	/*
	 * The clock when the counter was found unstable or reset, or 0. From then on its
	 * ticks are worked out from the monotonic clock.
	 */
	__u64 clock_replaced;
};

struct xtrace_reason {
	char text[256];
};

struct xtrace_note {
	char text[16000];
};

#define XTRACE_IOC_MAGIC	0xb9
#define XTRACE_IOC_CREATE	_IOW(XTRACE_IOC_MAGIC, 0x40, struct xtrace_config)
#define XTRACE_IOC_INFO		_IOR(XTRACE_IOC_MAGIC, 0x41, struct xtrace_info)
#define XTRACE_IOC_START	_IO(XTRACE_IOC_MAGIC, 0x42)
/* Ends the recording for good, and publishes all that it logged. */
#define XTRACE_IOC_STOP		_IO(XTRACE_IOC_MAGIC, 0x43)
/* Publishes all that has been logged so far, in chunks that may be part full. */
#define XTRACE_IOC_FLUSH	_IO(XTRACE_IOC_MAGIC, 0x44)
/* With argument 1, a flight recording outlives its descriptors; 0 undoes that. */
#define XTRACE_IOC_PERSIST	_IO(XTRACE_IOC_MAGIC, 0x45)
/* Instead of CREATE: joins the persistent recording whose id is the argument. */
#define XTRACE_IOC_ATTACH	_IO(XTRACE_IOC_MAGIC, 0x46)
/* The argument is how many triggers the reader has dealt with: see below. */
#define XTRACE_IOC_RELEASE	_IO(XTRACE_IOC_MAGIC, 0x47)
/* Why this descriptor's last refused ioctl was refused, as a sentence. */
#define XTRACE_IOC_REASON	_IOR(XTRACE_IOC_MAGIC, 0x48, struct xtrace_reason)
/* Bytes that a recording keeps for whoever attaches to it, such as what its plans mean. */
#define XTRACE_IOC_SET_NOTE	_IOW(XTRACE_IOC_MAGIC, 0x49, struct xtrace_note)
#define XTRACE_IOC_GET_NOTE	_IOR(XTRACE_IOC_MAGIC, 0x4a, struct xtrace_note)
/*
 * Empties the rings of a recording that its last trigger has paused, and lets it go on for as
 * many triggers again. The argument is how many have fired, all of which the caller has saved.
 * If it is not paused, or more have fired, the error is EALREADY.
 */
#define XTRACE_IOC_REARM	_IO(XTRACE_IOC_MAGIC, 0x4b)

/*
 * Mappings, all MAP_SHARED, and read-only but for READER. Those of a CPU fail
 * with ENXIO if it has not been online during the recording.
 *
 *   STATUS   a page: struct xtrace_status
 *   RING     a page: struct xtrace_ring
 *   CHUNKS   xtrace_ring.nr_chunks chunks; number n is at index n % nr_chunks
 *   READER   a page: struct xtrace_reader
 */
#define XTRACE_MMAP_STATUS		0ULL
#define XTRACE_MMAP_RING(cpu)		((__u64)(cpu) << 36 | 1ULL << 32)
#define XTRACE_MMAP_CHUNKS(cpu)		((__u64)(cpu) << 36 | 2ULL << 32)
#define XTRACE_MMAP_READER(cpu)		((__u64)(cpu) << 36 | 3ULL << 32)

struct xtrace_status {
	__u32 state;		/* enum xtrace_state */
	__u32 functions;	/* changes when a function joins, before its first record */
	__u32 rings;		/* changes when a CPU gets a ring */
	__u32 triggers;		/* how many have fired */
	__u32 paused;		/* 1 from its last trigger until REARM; its state stays RUNNING */
	__u32 reserved;
	/* The clock when the first call began of those that it holds for their triggers, or 0. */
	__aligned_u64 caught_start;
};

/*
 * Chunks from @tail up to, not including, @head are whole.
 *
 *   module                            reader
 *
 *   write the chunk                   load-acquire head            (A)
 *   store-release head       (A)      read the chunk
 *
 *   load-acquire consumed    (B)      read the chunk
 *   write the chunk anew              store-release consumed       (B)
 *
 *   store tail, write barrier (C)     copy the chunk, read barrier (C)
 *   write the chunk anew              load tail: if it has passed the chunk,
 *                                     the copy is void
 *
 * An ordinary recording obeys B. A flight recording does not, and its reader
 * needs C. But while more triggers have fired than RELEASE has acknowledged, a
 * flight recording keeps what it has, and obeys B too. One that may fire again
 * keeps half of its ring as history, so that it has room to go on meanwhile.
 *
 * poll() gives POLLIN when an ordinary ring is a quarter full, a CPU has got a
 * ring, or a trigger is unacknowledged; and POLLHUP once stopped.
 */
struct xtrace_ring {
	__aligned_u64 head;
	__aligned_u64 tail;
	__aligned_u64 lost;	/* records dropped; overwritten ones do not count */
	__u32 nr_chunks;	/* a power of two; small on a CPU that is filtered out */
	__u32 cpu;
	__aligned_u64 missed;	/* those of @lost that a larger ring would not have saved */
	__aligned_u64 unhooked;	/* calls that needed a return hook, and found none */
};

struct xtrace_reader {
	__aligned_u64 consumed;	/* chunks below this may be reused; any value is harmless */
};

#endif /* _UAPI_XTRACE_DEVICE_H */
