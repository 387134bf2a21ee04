// SPDX-License-Identifier: GPL-2.0
/* The programs of one recording. */
#include "call.h"
#include "common/task.h"

char LICENSE[] SEC("license") = "GPL";

/*
 * Calls, through a trampoline. A program is bound to its function as it loads, so
 * these are only patterns, which hooks.c copies. The context lies in the
 * trampoline's stack frame, and serves as the call's frame.
 */

/* The verifier takes a pointer for a number only after a 32-bit move, which clang would omit. */
static __always_inline __u32 frame_of(void *context)
{
	__u32 frame;

	asm("%0 = %1" : "=w"(frame) : "w"((__u32)(__u64)context));
	return frame;
}

static __always_inline int log_basic(void *context, __u32 kind)
{
	struct ring *ring = this_ring();

	if (ring && ring->watched)
		log_record(ring, kind << XTRACE_KIND_SHIFT | bpf_get_attach_cookie(context),
			   frame_of(context));
	return 0;
}

SEC("fentry/vfs_read")
int basic_entry(void *context)
{
	return log_basic(context, XTRACE_KIND_ENTRY);
}

SEC("fexit/vfs_read")
int basic_exit(void *context)
{
	return log_basic(context, XTRACE_KIND_EXIT);
}

SEC("fentry/vfs_read")
int full_entry(void *context)
{
	call_begins(context, frame_of(context), false, false);
	return 0;
}

SEC("fentry/vfs_read")
int planned_entry(void *context)
{
	call_begins(context, frame_of(context), false, true);
	return 0;
}

SEC("fexit/vfs_read")
int full_exit(void *context)
{
	call_ends(context, frame_of(context), false);
	return 0;
}

/* Calls, through a multi-attach link. */

SEC("kprobe.multi")
int multi_entry(struct pt_regs *registers)
{
	call_begins(registers, arch_entry_frame(registers), true, settings.planned);
	return 0;
}

SEC("kretprobe.multi")
int multi_exit(struct pt_regs *registers)
{
	call_ends(registers, arch_return_frame(registers), true);
	return 0;
}

/* The pattern for those of -e. */
SEC("raw_tp")
int tracepoint_fires(void *context)
{
	struct ring *ring = this_ring();
	struct run run = {};
	__u32 number;

	asm volatile("%0 = %1" : "=w"(number) : "i"(TRACEPOINT_MARK));
	if (!ring || !ring->watched || state.phase != PHASE_RECORDING || !run_begin(&run, number))
		return 0;
	/* The verifier lets no program load more arguments than its tracepoint has. */
	bpf_probe_read_kernel(run.machine->arguments + 1,
			      (XTRACE_TRACEPOINT_WORDS - 1) * sizeof(__u64), context);
	run.machine->known_arguments = ~0U;
	if (run_steps(&run))
		log_planned(ring, sized_tag(XTRACE_KIND_TRACEPOINT, 0, 0), number, &run);
	run_end(&run);
	return 0;
}

/* Tasks. */

/*
 * Whether the current task had disabled migration before this tracepoint. Newer kernels
 * disable it around the program too, so the least count that was ever seen stands for "no".
 */
static __always_inline bool is_pinned(struct task_struct *current)
{
	__u32 count = current->migration_disabled;

	if (count < state.unpinned)
		state.unpinned = count;
	return count > state.unpinned;
}

SEC("tp_btf/sched_switch")
int BPF_PROG(task_switches, bool preempted, struct task_struct *previous, struct task_struct *next,
	     unsigned int asked)
{
	__u32 reason = leave_reason(preempted, asked, previous->__state), key = task_key(previous);
	struct ring *ring = this_ring();

	if (settings.by_under && reason == XTRACE_LEAVE_DEAD)
		bpf_map_delete_elem(&inside, &key);
	if (!ring) {
		if (is_eligible(next))
			__sync_fetch_and_add(&state.lost, 1);
		return 0;
	}
	if (ring->watched)
		unwatch(ring, ring->parked ? reason | LEAVE_PARKED : reason);
	else if (with_others(ring))
		log_record(ring, sized_tag(XTRACE_KIND_OTHER_LEAVE, reason, 0), key);

	/* A trampoline's programs can be preempted, and run with migration disabled. */
	if (is_pinned(previous))
		ring->parked++;
	if (next->migration_disabled && ring->parked)
		ring->parked--;

	review(ring, next);
	announce_other(ring, next, NULL);
	return 0;
}

static __always_inline void log_interrupts_wake(struct ring *ring, __u32 by, __u32 key)
{
	struct xtrace_record *record = reserve(ring,
					       sizeof(*record) + sizeof(struct xtrace_wakeup));
	struct xtrace_wakeup *wakeup = (void *)(record + 1);

	if (!record)
		return;
	describe(&wakeup->waker, bpf_get_current_task_btf(), NULL);
	wakeup->time = record->time;
	wakeup->cpu = bpf_get_smp_processor_id();
	wakeup->interrupt = ring->irq ?: ring->softirq;
	commit(record, sized_tag(XTRACE_KIND_WAKE, by, sizeof(*wakeup)), key);
}

SEC("tp_btf/sched_waking")
int BPF_PROG(task_wakes, struct task_struct *task)
{
	struct ring *ring = this_ring();
	__u32 by;

	if (!ring || !(with_others(ring) || (is_eligible(task) && passes_under(task))))
		return 0;
	by = ring->irq	   ? XTRACE_WAKE_BY_IRQ :
	     ring->softirq ? XTRACE_WAKE_BY_SOFTIRQ :
			     XTRACE_WAKE_BY_TASK;
	if (settings.with_others && by != XTRACE_WAKE_BY_TASK)
		log_interrupts_wake(ring, by, task_key(task));
	else
		log_task(ring, XTRACE_KIND_WAKE, by, task_key(task), bpf_get_current_task_btf(),
			 NULL);
	return 0;
}

SEC("tp_btf/sched_migrate_task")
int BPF_PROG(task_migrates, struct task_struct *task, int cpu)
{
	struct ring *ring = this_ring();

	if (with_others(ring))
		log_record(ring, sized_tag(XTRACE_KIND_MIGRATE, cpu, 0), task_key(task));
	return 0;
}

SEC("tp_btf/softirq_raise")
int BPF_PROG(softirq_is_raised, unsigned int number)
{
	struct ring *ring = this_ring();

	if (with_others(ring) && DEFERRING_SOFTIRQS >> number & 1)
		log_record(ring, sized_tag(XTRACE_KIND_RAISE, number, 0),
			   ring->irq ?: ring->softirq);
	return 0;
}

/*
 * The bit is written either way, because the id may be that of an earlier process. A program
 * on sched_process_fork can be preempted, and the kernel skips it for other forks meanwhile.
 */
SEC("tp_btf/sched_wakeup_new")
int BPF_PROG(task_forks, struct task_struct *child)
{
	struct task_struct *parent = bpf_get_current_task_btf();
	struct ring *ring = this_ring();

	if (with_others(ring))
		log_record(ring, sized_tag(XTRACE_KIND_FORK, 0, 0), task_key(child));
	if (settings.by_process && child->tgid != parent->tgid)
		set_followed(child->tgid, is_followed(parent->tgid));
	return 0;
}

SEC("tp_btf/sched_process_exec")
int BPF_PROG(task_execs, struct task_struct *task)
{
	struct ring *ring = this_ring();

	if (task->tgid == state.awaited) {
		state.awaited = 0;
		set_followed(task->tgid, true);
	}
	if (ring && ring->watched)
		announce(ring, task, XTRACE_TASK_RENAMED, NULL);
	else if (ring)
		review(ring, task);
	return 0;
}

SEC("tp_btf/task_rename")
int BPF_PROG(task_renames, struct task_struct *task, const char *name)
{
	struct task_struct *current = bpf_get_current_task_btf();
	struct ring *ring = this_ring();

	if (!ring || task->pid != current->pid)
		return 0;
	if (ring->watched)
		announce(ring, current, XTRACE_TASK_RENAMED, name);
	announce_other(ring, current, name);
	return 0;
}

/* For a task that moves itself. No program can interrupt another CPU, so see log_interrupt(). */
SEC("raw_tp/cgroup_attach_task")
int task_moves(void *context)
{
	struct ring *ring = this_ring();

	__sync_fetch_and_add(&state.moves, 1);
	if (ring)
		review(ring, bpf_get_current_task_btf());
	return 0;
}

/* A service's restart removes its cgroup, and makes it anew. cgroup_mutex covers these paths. */
static char removed_path[1024], made_path[sizeof(removed_path)];

SEC("tp_btf/cgroup_rmdir")
int BPF_PROG(cgroup_goes, struct cgroup *cgroup, const char *path)
{
	if (!cgroup->root->hierarchy_id && cgroup->kn->id == state.cgroup) {
		bpf_probe_read_kernel_str(removed_path, sizeof(removed_path), path);
		state.cgroup = 0;
	}
	return 0;
}

SEC("tp_btf/cgroup_mkdir")
int BPF_PROG(cgroup_comes, struct cgroup *cgroup, const char *path)
{
	if (state.cgroup || cgroup->root->hierarchy_id)
		return 0;
	bpf_probe_read_kernel_str(made_path, sizeof(made_path), path);
#pragma nounroll
	for (__u32 i = 0; i < sizeof(made_path) && made_path[i] == removed_path[i]; i++) {
		if (!made_path[i]) {
			state.cgroup = cgroup->kn->id;
			break;
		}
	}
	return 0;
}

/* Interrupts. The first argument of each tracepoint is the interrupt's number. */

static __always_inline int log_interrupt(const __u64 *arguments, __u32 kind, __u32 detail)
{
	__u32 handled = kind == XTRACE_KIND_IRQ_ENTER ? XTRACE_INTERRUPT(detail, arguments[0]) : 0;
	struct ring *ring = this_ring();

	if (!ring)
		return 0;
	/* The running task may have been moved between cgroups from another CPU. */
	if (kind == XTRACE_KIND_IRQ_ENTER && detail != XTRACE_IRQ_SOFT &&
	    ring->moves != state.moves) {
		/* An atomic that returns a value orders this before the task's cgroup. */
		ring->moves = __sync_fetch_and_add(&state.moves, 0);
		review(ring, bpf_get_current_task_btf());
	}
	if (detail == XTRACE_IRQ_SOFT)
		ring->softirq = handled;
	else
		ring->irq = handled;
	if (ring->watched)
		log_record(ring, sized_tag(kind, detail, 0), arguments[0]);
	return 0;
}

#define INTERRUPT_PROGRAM(name, section, kind, detail)         \
	SEC(section)                                           \
	int name(const __u64 *arguments)                       \
	{                                                      \
		return log_interrupt(arguments, kind, detail); \
	}

INTERRUPT_PROGRAM(device_enter, "raw_tp/irq_handler_entry", XTRACE_KIND_IRQ_ENTER,
		  XTRACE_IRQ_DEVICE)
INTERRUPT_PROGRAM(device_exit, "raw_tp/irq_handler_exit", XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_DEVICE)
INTERRUPT_PROGRAM(softirq_enter, "raw_tp/softirq_entry", XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_SOFT)
INTERRUPT_PROGRAM(softirq_exit, "raw_tp/softirq_exit", XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_SOFT)
/* programs.c attaches these to each vector's tracepoints. */
INTERRUPT_PROGRAM(vector_enter, "raw_tp", XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_VECTOR)
INTERRUPT_PROGRAM(vector_exit, "raw_tp", XTRACE_KIND_IRQ_EXIT, XTRACE_IRQ_VECTOR)

/* What xtracectl runs by itself. */

/* Run by the recorder. */
SEC("raw_tp")
int introduce(void *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	struct upid *upid;

	state.introduced_at = bpf_ktime_get_ns();
	state.recorder = task->tgid;
	state.key_origin = (__u64)task->stack;
	bpf_probe_read_kernel(&state.linear_end, sizeof(__u64), (void *)settings.high_memory);
	if (bpf_probe_read_kernel(&state.pages_start, sizeof(__u64), (void *)settings.vmemmap_base))
		state.pages_start = settings.text;
	state.pid_level = BPF_CORE_READ(pid, level);
	upid = upid_at(pid, state.pid_level);
	state.pid_namespace = (__u64)BPF_CORE_READ(upid, ns);
	/* User space's registers are saved in the stack's last page. Read back, they are a number. */
	WRITE_ONCE(state.stack_size, bpf_task_pt_regs(task));
	state.stack_size =
		((READ_ONCE(state.stack_size) - (__u64)task->stack) | (ARCH_PAGE_SIZE - 1)) + 1;
	return 0;
}

/* The processes that were named, by their ids in the recorder's namespace. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} roots SEC(".maps");

/* Follows the roots, and the descendants that they already have. */
SEC("iter/task")
int find_roots(struct bpf_iter__task *context)
{
	struct task_struct *task = context->task;
	__u32 id, *root;

	if (!task)
		return 0;
	id = visible_id(task);
	root = bpf_map_lookup_elem(&roots, &id);
	if (root && *root == ROOT_ON_EXEC)
		state.awaited = task->tgid;
	else if (root)
		set_followed(task->tgid, true);
	/* xtracectl repeats the walk until it finds no more. */
	else if (!is_followed(task->tgid) && is_followed(task->real_parent->tgid)) {
		set_followed(task->tgid, true);
		state.found++;
	}
	return 0;
}

/* Run on each CPU, as an interrupt of its task: after a change of phase, and to end a loss. */
SEC("raw_tp")
int refresh(void *context)
{
	struct ring *ring = this_ring();
	struct xtrace_record *record;

	if (!ring)
		return 0;
	if (ring->head & RING_CLOSED) {
		ring->watched = false;
		__sync_fetch_and_and(&ring->head, ~RING_CLOSED);
		record = reserve(ring, 2 * sizeof(*record));
		if (record) {
			*(__u64 *)(record + 1) = ring->lost;
			commit(record, sized_tag(KIND_REOPENED, 0, XTRACE_SLOT_SIZE), 0);
		}
	}
	review(ring, bpf_get_current_task_btf());
	announce_other(ring, bpf_get_current_task_btf(), NULL);
	return 0;
}
