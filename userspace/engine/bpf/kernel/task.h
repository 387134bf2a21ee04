/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks are watched, and how records name them. */
#ifndef XTRACE_ENGINE_BPF_TASK_H
#define XTRACE_ENGINE_BPF_TASK_H

#include "ring.h"

#define MAX_CGROUP_DEPTH 64

/* A bit for each process that is followed, by its id in the first namespace. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, PID_LIMIT / 64);
	__type(key, __u32);
	__type(value, __u64);
} followed SEC(".maps");

/* The tasks that are inside an --under function, by key: the outermost such call. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 32768);
	__type(key, __u32);
	__type(value, __u64);
} inside SEC(".maps");

/*
 * A task's key is the distance of its stack from the recorder's, counted in stacks, so that no
 * address leaks. exec does not change it. It is unique within 2^32 stack sizes.
 */
static __always_inline __u32 task_key(struct task_struct *task)
{
	/* Read directly, it would be a pointer to the verifier, which allows no arithmetic on it. */
	__u64 stack = (__u64)BPF_CORE_READ(task, stack);

	return (__u32)((stack - state.key_origin) >> ARCH_STACK_SHIFT) ^ 1U << 31 ?: 1;
}

static __always_inline __u64 *followed_word(__u32 process)
{
	__u32 index = process / 64;

	return bpf_map_lookup_elem(&followed, &index);
}

static __always_inline bool is_followed(__u32 process)
{
	__u64 *word = followed_word(process);

	return word && *word >> process % 64 & 1;
}

static __always_inline void set_followed(__u32 process, bool follow)
{
	__u64 *word = followed_word(process), bit = 1ULL << process % 64;

	if (word && follow)
		__sync_fetch_and_or(word, bit);
	else if (word)
		__sync_fetch_and_and(word, ~bit);
}

static __always_inline bool in_cgroup(struct task_struct *task)
{
	struct cgroup *cgroup = task->cgroups->dfl_cgrp;

#pragma nounroll
	for (int depth = 0; cgroup && depth < MAX_CGROUP_DEPTH; depth++) {
		if (cgroup->kn->id == state.cgroup)
			return true;
		/* A load through a null pointer gives 0. */
		cgroup = cgroup->self.parent->cgroup;
	}
	return false;
}

/* Every filter but -C, which is the ring's, and --under. */
static __always_inline bool is_eligible(struct task_struct *task)
{
	__u32 phase = READ_ONCE(state.phase), process = task->tgid;

	if (process == state.recorder)
		return phase == PHASE_CALIBRATING;
	return phase == PHASE_RECORDING && (!settings.by_process || is_followed(process)) &&
	       (!settings.by_cgroup || in_cgroup(task));
}

static __always_inline bool passes_under(struct task_struct *task)
{
	__u32 key = task_key(task);

	return !settings.by_under || state.phase == PHASE_CALIBRATING ||
	       bpf_map_lookup_elem(&inside, &key);
}

static __always_inline struct upid *upid_at(struct pid *pid, __u32 level)
{
	return (void *)pid + bpf_core_field_offset(struct pid, numbers) +
	       level * bpf_core_type_size(struct upid);
}

/* A thread's id as the recorder sees it. */
static __always_inline __u32 visible_id(struct task_struct *task)
{
	struct upid *upid;
	struct pid *pid;

	if (!state.pid_level || !task->pid)
		return task->pid;
	pid = BPF_CORE_READ(task, thread_pid);
	upid = upid_at(pid, state.pid_level);
	if (BPF_CORE_READ(pid, level) < state.pid_level ||
	    (__u64)BPF_CORE_READ(upid, ns) != state.pid_namespace)
		return XTRACE_TID_HIDDEN;
	return BPF_CORE_READ(upid, nr);
}

static __always_inline __u32 visible_process(struct task_struct *task)
{
	return state.pid_level ? visible_id(task->group_leader) : task->tgid;
}

static __always_inline void describe(struct xtrace_task *described, struct task_struct *task,
				     const char *name)
{
	described->key = task_key(task);
	described->run = task->nvcsw + task->nivcsw;
	described->tid = visible_id(task);
	described->pid = visible_process(task);
	bpf_probe_read_kernel_str(described->name, sizeof(described->name), name ?: task->comm);
}

/* Logs a record whose payload is @task, under @name if that is given. */
static __always_inline void log_task(struct ring *ring, __u32 kind, __u32 detail, __u32 value,
				     struct task_struct *task, const char *name)
{
	struct xtrace_record *record = reserve(ring, sizeof(*record) + sizeof(struct xtrace_task));
	struct xtrace_task *payload = (void *)(record + 1);

	if (!record)
		return;
	describe(payload, task, name);
	commit(record, sized_tag(kind, detail, sizeof(*payload)), value);
}

static __always_inline void announce(struct ring *ring, struct task_struct *task, __u32 detail,
				     const char *name)
{
	log_task(ring, XTRACE_KIND_TASK, detail, (__u64)task->stack, task, name);
}

/* The order in these two keeps an interrupt's calls from being logged as another task's. */
static __always_inline void watch(struct ring *ring, struct task_struct *task)
{
	announce(ring, task, 0, NULL);
	WRITE_ONCE(ring->watched, true);
}

static __always_inline void unwatch(struct ring *ring, __u32 detail)
{
	WRITE_ONCE(ring->watched, false);
	log_record(ring, sized_tag(XTRACE_KIND_LEAVE, detail, 0), 0);
}

/* Whether this CPU logs what the scheduler does to tasks that are not watched. */
static __always_inline bool with_others(const struct ring *ring)
{
	return settings.with_others && ring && !ring->filtered &&
	       READ_ONCE(state.phase) == PHASE_RECORDING;
}

static __always_inline void announce_other(struct ring *ring, struct task_struct *task,
					   const char *name)
{
	if (with_others(ring) && !ring->watched)
		log_task(ring, XTRACE_KIND_OTHER_TASK, 0, 0, task, name);
}

/* Applies the filters to the task that runs, or is about to. */
static __always_inline void review(struct ring *ring, struct task_struct *task)
{
	bool eligible = (!ring->filtered || state.phase == PHASE_CALIBRATING) && is_eligible(task);
	bool wanted = eligible && passes_under(task);

	ring->eligible = eligible;
	if (wanted && !ring->watched)
		watch(ring, task);
	else if (!wanted && ring->watched)
		unwatch(ring, XTRACE_LEAVE_UNWATCHED);
}

#endif
