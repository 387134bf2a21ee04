/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Logs a call with all that can be asked for: arguments, results, a plan and --under.
 *
 * @context is a trampoline's array of arguments or, if @kprobe, the registers.
 */
#ifndef XTRACE_ENGINE_BPF_CALL_H
#define XTRACE_ENGINE_BPF_CALL_H

#include "plan.h"

/* Room for one byte more than is kept, and a NUL, tells whether a string goes on. */
struct string_record {
	struct xtrace_record header;
	char text[XTRACE_STRING_MAX + XTRACE_SLOT_SIZE];
};

/* Only as many words are reserved as words_size() says; the strings come after them. */
struct captured_call {
	struct xtrace_record call;
	struct xtrace_record header;
	__u64 words[XTRACE_MAX_WORDS];
};

static __always_inline __u32 words_size(__u32 count)
{
	return (count > ARCH_ARGUMENT_REGISTERS ? XTRACE_MAX_WORDS : ARCH_ARGUMENT_REGISTERS) * 8;
}

static __always_inline struct captured_call *reserve_captured(struct ring *ring, __u32 words,
							      __u32 strings, __u64 more)
{
	return (void *)reserve(ring, offsetof(struct captured_call, words) + words_size(words) +
					     strings * sizeof(struct string_record) + more);
}

static __always_inline void capture_string(struct string_record *string, __u32 index, __u64 address,
					   __u32 bound)
{
	__u64 room = (__u64)bound + 1;
	long length;

	barrier_var(room);
	if (room > XTRACE_STRING_MAX + 2)
		room = XTRACE_STRING_MAX + 2;

	if (arch_is_kernel_address(address))
		length = bpf_probe_read_kernel_str(string->text, room, (void *)address) - 1;
	else
		length = bpf_probe_read_user_str(string->text, room, (void *)address) - 1;

	string->header.value = length;
	string->header.tag = sized_tag(XTRACE_KIND_STRING, index, sizeof(string->text));
	if (length < 0)
		string->header.tag |= STRING_UNREAD << XTRACE_DETAIL_SHIFT;
}

/* Fills words @from to @count from memory. Gives a bit for each word that is now known. */
static __always_inline __u32 capture_memory(__u64 *words, __u64 from, __u64 count, __u64 address)
{
	__u64 more = count - from;

	barrier_var(more);
	if (more <= XTRACE_MAX_WORDS - from &&
	    !bpf_probe_read_kernel(words + from, more * 8, (void *)address))
		return (1 << count) - 1;
	return (1 << from) - 1;
}

static __always_inline __u32 capture_arguments(__u64 *words, __u32 count, void *context,
					       bool kprobe)
{
	struct pt_regs *registers = context;

	if (!kprobe) {
#pragma unroll
		for (int i = 0; i < ARCH_ARGUMENT_REGISTERS; i++)
			bpf_get_func_arg(context, i, &words[i]);
		return (1 << bpf_get_func_arg_cnt(context)) - 1;
	}
	arch_read_arguments(words, registers);
	return capture_memory(words, ARCH_ARGUMENT_REGISTERS, count,
			      arch_stack_arguments(registers));
}

static __always_inline __u32 capture_result(__u64 *words, __u32 count, void *context, bool kprobe)
{
	struct pt_regs *registers = context;

	/* A trampoline keeps only the first register. */
	if (!kprobe)
		return !bpf_get_func_ret(context, &words[0]);
	arch_read_result(words, registers);
	return capture_memory(words, ARCH_RESULT_REGISTERS, count, words[0]);
}

static __always_inline void commit_captured(struct captured_call *record, __u32 tag, __u32 frame,
					    __u32 kind, __u32 count, __u32 known)
{
	record->header.tag = sized_tag(kind, count, words_size(count));
	record->header.value = known & ((1 << count) - 1);
	commit(&record->call, tag, frame);
}

static __always_inline void log_entry(struct ring *ring, union hook hook, __u32 frame,
				      void *context, bool kprobe, const struct run *run)
{
	struct captured_call *record = reserve_captured(ring, hook.words, hook.nr_strings,
							run_size(run));
	struct string_record *strings = (void *)record->words + words_size(hook.words);
	__u32 known, bound = ~0U;

	if (!record)
		return;
	known = capture_arguments(record->words, hook.words, context, kprobe);
	if (hook.length)
		bound = known << 1 >> hook.length & 1 ? (record->words - 1)[hook.length] : 0;
	for (int i = 0; i < XTRACE_MAX_STRINGS && i < hook.nr_strings; i++) {
		__u32 index = hook.strings >> i * STRING_INDEX_BITS &
			      ((1 << STRING_INDEX_BITS) - 1);

		capture_string(&strings[i], index, record->words[index], i ? ~0U : bound);
	}
	run_copy(run, &strings[hook.nr_strings]);
	commit_captured(record, hook.id, frame, XTRACE_KIND_ARGS, hook.words, known);
}

static __always_inline void log_exit(struct ring *ring, union hook hook, __u32 frame, void *context,
				     bool kprobe)
{
	__u32 count = ARCH_RESULT_REGISTERS + hook.result_words, known;
	struct captured_call *record = reserve_captured(ring, count, hook.result_string, 0);

	if (!record)
		return;
	known = capture_result(record->words, count, context, kprobe);
	if (hook.result_string)
		capture_string((void *)record->words + words_size(count), 0, record->words[0], ~0U);
	commit_captured(record, XTRACE_KIND_EXIT << XTRACE_KIND_SHIFT | hook.id, frame,
			XTRACE_KIND_RESULT, count, known);
}

/* A tail call shares its caller's frame, so it takes the function to tell them apart. */
static __always_inline __u64 call_identity(union hook hook, __u32 frame)
{
	return (__u64)hook.id << 32 | frame;
}

static __always_inline void go_under(struct ring *ring, __u64 call)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u32 key = task_key(task);

	if (bpf_map_update_elem(&inside, &key, &call, BPF_ANY))
		__sync_fetch_and_add(&state.lost, 1);
	else if (!READ_ONCE(ring->watched)) /* a preemption would have seen to it */
		watch(ring, task);
}

static __always_inline void come_out(struct ring *ring, __u64 call)
{
	__u32 key = task_key(bpf_get_current_task_btf());
	__u64 *outermost = bpf_map_lookup_elem(&inside, &key);

	if (!outermost || *outermost != call)
		return;
	bpf_map_delete_elem(&inside, &key);
	if (READ_ONCE(ring->watched))
		unwatch(ring, XTRACE_LEAVE_UNWATCHED);
}

/* It has the frame of the call that jumped to it, whose return a kprobe has hooked. */
static __always_inline bool is_tail_called(struct pt_regs *registers)
{
	return arch_return_address(registers) == settings.return_hook;
}

static __always_inline bool is_idle_dummy(union hook hook)
{
	return hook.id == DUMMY_ID && state.phase != PHASE_CALIBRATING;
}

/* A kprobe's cookie would come from a binary search, which is slower, and not alike for all. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u64);   /* the function's address */
	__type(value, __u64); /* union hook */
} kprobed SEC(".maps");

static __always_inline bool find_hook(union hook *hook, void *context, bool kprobe)
{
	__u64 address, *cookie;

	if (!kprobe) {
		hook->cookie = bpf_get_attach_cookie(context);
		return true;
	}
	address = bpf_get_func_ip(context);
	cookie = bpf_map_lookup_elem(&kprobed, &address);
	hook->cookie = cookie ? *cookie : 0;
	return cookie;
}

/* A call or a tracepoint, and what its plan has logged. */
static __always_inline void log_planned(struct ring *ring, __u32 tag, __u32 value,
					const struct run *run)
{
	struct xtrace_record *record = reserve(ring, sizeof(*record) + run_size(run));

	if (!record)
		return;
	run_copy(run, record + 1);
	commit(record, tag, value);
}

/* The calls under way that have met their conditions. */
struct accepted_call {
	__u64 call, task;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 32768);
	__type(key, struct accepted_call);
	__type(value, __u32);
} accepted SEC(".maps");

static __always_inline bool set_accepted(union hook hook, __u32 frame)
{
	struct accepted_call key = { call_identity(hook, frame),
				     task_key(bpf_get_current_task_btf()) };
	__u32 nothing = 0;

	if (!bpf_map_update_elem(&accepted, &key, &nothing, BPF_ANY))
		return true;
	__sync_fetch_and_add(&state.lost, 1);
	return false;
}

/* Returns whether it was. A lookup takes no lock, and most calls are rejected. */
static __always_inline bool clear_accepted(union hook hook, __u32 frame)
{
	struct accepted_call key = { call_identity(hook, frame),
				     task_key(bpf_get_current_task_btf()) };

	if (!bpf_map_lookup_elem(&accepted, &key))
		return false;
	bpf_map_delete_elem(&accepted, &key);
	return true;
}

/* @run is NULL for a function without a plan. */
static __always_inline void enter(struct ring *ring, union hook hook, __u32 frame, void *context,
				  bool kprobe, const struct run *run)
{
	if (settings.by_under && hook.under && !ring->watched)
		go_under(ring, call_identity(hook, frame));
	if (!READ_ONCE(ring->watched) || (kprobe && is_idle_dummy(hook)))
		return;
	if (kprobe && is_tail_called(context))
		frame |= FRAME_JUMPED;
	if (settings.captures && hook.captures)
		log_entry(ring, hook, frame, context, kprobe, run);
	else if (run)
		log_planned(ring, hook.id, frame, run);
	else
		log_record(ring, hook.id, frame);
}

static __always_inline void enter_planned(struct ring *ring, union hook hook, __u32 frame,
					  void *context, bool kprobe)
{
	struct run run = {};

	if (!(ring->watched || hook.under) || !run_begin(&run, FUNCTION_PLANS + hook.id))
		return;
	run.machine->known_arguments = capture_arguments(run.machine->arguments, XTRACE_MAX_WORDS,
							 context, kprobe);
	if (!run_steps(&run)) {
		/* An earlier call may have ended unseen. */
		clear_accepted(hook, frame);
	} else if (!hook.has_condition || set_accepted(hook, frame)) {
		run_callers(&run, context);
		enter(ring, hook, frame, context, kprobe, &run);
	}
	run_end(&run);
}

static __always_inline void call_begins(void *context, __u32 frame, bool kprobe, bool may_plan)
{
	struct ring *ring = this_ring();
	union hook hook;

	if (!ring || !ring->eligible)
		return;
	if (!find_hook(&hook, context, kprobe))
		return;
	if (may_plan && hook.planned)
		enter_planned(ring, hook, frame, context, kprobe);
	else
		enter(ring, hook, frame, context, kprobe, NULL);
}

static __always_inline void call_ends(void *context, __u32 frame, bool kprobe)
{
	struct ring *ring = this_ring();
	union hook hook;

	/* A task that went under may come out on a CPU, or in a cgroup, that is left out. */
	if (!ring || !(ring->watched || settings.by_under || settings.has_conditions))
		return;
	if (!find_hook(&hook, context, kprobe))
		return;
	if (kprobe && is_idle_dummy(hook))
		return;
	if (settings.has_conditions && hook.has_condition && !clear_accepted(hook, frame))
		return;
	if (ring->watched && settings.captures && hook.captures)
		log_exit(ring, hook, frame, context, kprobe);
	else if (ring->watched)
		log_record(ring, XTRACE_KIND_EXIT << XTRACE_KIND_SHIFT | hook.id, frame);
	if (settings.by_under && hook.under)
		come_out(ring, call_identity(hook, frame));
}

#endif
