// SPDX-License-Identifier: GPL-2.0
/* Function tracing as it is plainly written in BPF: an event at entry and one at exit. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct event {
	__u64 time;
	__u32 tid;
	__u32 is_exit;
	__u64 value;
};

struct inode {
	unsigned long i_ino;
} __attribute__((preserve_access_index));

struct file {
	struct inode *f_inode;
} __attribute__((preserve_access_index));

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 24);
} ring SEC(".maps");

/* A constant, so that the verifier drops the test where there is no filter. */
const volatile int filtered;
__u32 watched;

/* Bare programs only count their runs. */
const volatile int bare;
__u32 runs;

/* For vfs_read(): log the file's inode number; leave out the calls of up to 1 MiB. */
const volatile int with_inode, only_large;

static __always_inline int log_event(__u64 *arguments, __u32 is_exit, int asks)
{
	unsigned int size = asks && with_inode ? sizeof(struct event) :
						 __builtin_offsetof(struct event, value);
	struct event *event;
	__u64 ids;

	if (bare) {
		runs++;
		return 0;
	}
	if (asks && only_large && arguments[2] <= 1 << 20)
		return 0;
	ids = bpf_get_current_pid_tgid();
	if (filtered && ids >> 32 != watched)
		return 0;
	event = bpf_ringbuf_reserve(&ring, size, 0);
	if (!event)
		return 0;
	event->time = bpf_ktime_get_ns();
	event->tid = ids;
	event->is_exit = is_exit;
	if (asks && with_inode && !is_exit)
		event->value = ((struct file *)arguments[0])->f_inode->i_ino;
	bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("?fentry")
int on_entry(void *context)
{
	return log_event(context, 0, 0);
}

SEC("?fexit")
int on_exit(void *context)
{
	return log_event(context, 1, 0);
}

SEC("?fentry")
int ask_on_entry(void *context)
{
	return log_event(context, 0, 1);
}

SEC("?fexit")
int ask_on_exit(void *context)
{
	return log_event(context, 1, 1);
}

char LICENSE[] SEC("license") = "GPL";
