// SPDX-License-Identifier: GPL-2.0
/* Function tracing as it is plainly written in BPF: an event at entry and one at exit. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct event {
	__u64 time;
	__u32 tid;
	__u32 is_exit;
};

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

static __always_inline int log_event(__u32 is_exit)
{
	struct event *event;
	__u64 ids;

	if (bare) {
		runs++;
		return 0;
	}
	ids = bpf_get_current_pid_tgid();
	if (filtered && ids >> 32 != watched)
		return 0;
	event = bpf_ringbuf_reserve(&ring, sizeof(*event), 0);
	if (!event)
		return 0;
	event->time = bpf_ktime_get_ns();
	event->tid = ids;
	event->is_exit = is_exit;
	bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("fentry")
int on_entry(void *context)
{
	return log_event(0);
}

SEC("fexit")
int on_exit(void *context)
{
	return log_event(1);
}

char LICENSE[] SEC("license") = "GPL";
