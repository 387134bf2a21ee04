/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Carries out the plans of xtrace/plan.h. All state lies in a map, so that the verifier has to
 * follow a step only once. The masks and the tests of bounds are for it, too.
 */
#ifndef XTRACE_ENGINE_BPF_PLAN_H
#define XTRACE_ENGINE_BPF_PLAN_H

#include "common/plan.h"
#include "task.h"

#define TEXT_ROOM (2 * XTRACE_STRING_MAX)
#define RECORDS_ROOM 2048
#define OWN_FRAMES 8
#define ENTRY_REACH 32 /* of a hook's return address, from its function's */

/* xtracectl sets the sizes of these three. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32); /* a tracepoint's number, or FUNCTION_PLANS and a function's id */
	__type(value, __u32);
} plan_numbers SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__uint(value_size, sizeof(struct xtrace_plan));
} plans SEC(".maps");

struct machine {
	__u32 busy;
	__u32 next, end; /* steps */
	__u64 value, saved;
	bool known, saved_known;

	__u32 known_arguments;
	__u64 arguments[32];

	struct matching matching;
	__u64 mount;
	__u32 depth;
	bool rooted;
	__u64 names[32];
	__u32 length;
	bool cut;
	char text[TEXT_ROOM + XTRACE_SLOT_SIZE];

	/* A VALUES record and its STRINGs, and then a STACK. */
	__u32 count, size;
	__u8 records[RECORDS_ROOM + TEXT_ROOM] __attribute__((aligned(8)));
};

/* A program can be interrupted or preempted, so each CPU has MACHINES_A_CPU. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__uint(value_size, sizeof(struct machine));
} machines SEC(".maps");

struct run {
	struct machine *machine;
	const struct xtrace_plan *plan;
	struct xtrace_path_layout layout;
};

static __always_inline bool run_begin(struct run *run, __u32 id)
{
	__u32 first = bpf_get_smp_processor_id() * MACHINES_A_CPU;
	const __u32 *number = bpf_map_lookup_elem(&plan_numbers, &id);

	run->plan = number ? bpf_map_lookup_elem(&plans, number) : NULL;
#pragma nounroll
	for (__u32 i = 0; run->plan && i < MACHINES_A_CPU; i++) {
		__u32 key = first + i;

		run->machine = bpf_map_lookup_elem(&machines, &key);
		if (run->machine && !__sync_val_compare_and_swap(&run->machine->busy, 0, 1))
			return true;
	}
	__sync_fetch_and_add(&state.lost, 1);
	return false;
}

static __always_inline void run_end(const struct run *run)
{
	arch_store_release(&run->machine->busy, 0);
}

/*
 * A program cannot look at page tables, and devices are mapped in the vmalloc area. So of that
 * it reads only its own stack, and what is as near to the kernel's text as modules are.
 */
static __always_inline bool is_ram(__u64 address)
{
	__u64 stack = (__u64)BPF_CORE_READ(bpf_get_current_task_btf(), stack);

	if (address < state.linear_end || address - stack < state.stack_size)
		return true;
	return address < ARCH_FIXED_MAPPINGS &&
	       (address >= state.pages_start ||
		address - (settings.text - (2ULL << 30)) < 4ULL << 30);
}

static __always_inline bool load(__u64 *to, __u64 address, __u32 size)
{
	*to = 0;
	size = ((size - 1) & 7) + 1;
	if (!arch_is_kernel_address(address))
		return !bpf_probe_read_user(to, size, (void *)address);
	return is_ram(address) && !bpf_probe_read_kernel(to, size, (void *)address);
}

static __always_inline bool append(struct machine *machine, __u64 address, __u64 most)
{
	__u64 length = machine->length, room = XTRACE_STRING_MAX - length;
	long read;

	most = (most < room ? most : room) + 1;
	barrier_var(most);
	barrier_var(length);
	if (most > XTRACE_STRING_MAX + 1 || length > XTRACE_STRING_MAX)
		return false;
	if (!arch_is_kernel_address(address))
		read = bpf_probe_read_user_str(machine->text + length, most, (void *)address);
	else if (is_ram(address))
		read = bpf_probe_read_kernel_str(machine->text + length, most, (void *)address);
	else
		return false;
	if (read <= 0)
		return false;
	machine->length += read - 1;
	machine->cut |= machine->length == XTRACE_STRING_MAX;
	return true;
}

static __always_inline void append_slash(struct machine *machine)
{
	__u64 length = machine->length;

	if (length >= XTRACE_STRING_MAX)
		return;
	machine->text[length] = '/';
	machine->text[length + 1] = '\0';
	machine->length++;
}

/* What a callback of bpf_loop() returns. The verifier takes a bool in a map for any byte. */
static __always_inline long ends_loop(long condition)
{
	barrier_var(condition);
	return condition & 1;
}

/* Here the value is the dentry. */
static long climb(__u32 index, struct run *run)
{
	struct machine *machine = run->machine;
	__u64 dentry = machine->value, mount = machine->mount, root, parent;

	machine->known = load(&root, mount + 8 * run->layout.mount_root, 8);
	if (!machine->known)
		return 1;
	if (dentry == root) {
		machine->known = load(&parent, mount + 8 * run->layout.mount_parent, 8) &&
				 load(&machine->value, mount + 8 * run->layout.mount_point, 8);
		if (!machine->known)
			return 1;
		machine->mount = parent - 8 * run->layout.mount_start;
		machine->rooted = machine->mount == mount;
		return ends_loop(machine->rooted);
	}
	machine->known = load(&machine->names[machine->depth++ % 32],
			      dentry + 8 * run->layout.dentry_name, 8) &&
			 load(&machine->value, dentry + 8 * run->layout.dentry_parent, 8);
	return ends_loop(!machine->known || machine->value == dentry);
}

static long descend(__u32 index, struct run *run)
{
	struct machine *machine = run->machine;

	if (index || machine->rooted)
		append_slash(machine);
	machine->known = append(machine, machine->names[(machine->depth - 1 - index) % 32],
				XTRACE_STRING_MAX);
	return ends_loop(!machine->known);
}

static __always_inline void take_text(struct run *run, const struct xtrace_step *step)
{
	struct machine *machine = run->machine;
	struct run inner = { machine, run->plan, step->layout };

	machine->text[0] = machine->length = machine->cut = 0;
	if (step->operation == XTRACE_STEP_STRING) {
		machine->known = machine->known && append(machine, machine->value, step->operand);
		return;
	}
	machine->known &= machine->saved_known;
	machine->mount = machine->saved;
	machine->depth = machine->rooted = 0;
	if (machine->known)
		bpf_loop(XTRACE_MAX_PATH_DEPTH, climb, &inner, 0);
	if (machine->known && !machine->depth)
		append_slash(machine);
	else if (machine->known)
		bpf_loop(machine->depth, descend, &inner, 0);
}

static long match(__u32 index, struct run *run)
{
	return ends_loop(
		!matching_step(&run->machine->matching, run->plan->patterns, run->machine->text));
}

static __always_inline bool is_true(struct run *run, const struct xtrace_step *step)
{
	struct machine *machine = run->machine;
	struct run inner = { machine, run->plan };

	if (!machine->known)
		return false;
	if (step->flags & XTRACE_STEP_SAVED)
		return machine->saved_known && step_compare(step, machine->saved, machine->value);
	if (step->operation == XTRACE_STEP_COMPARE)
		return step_compare(step, machine->value, step->operand);
	machine->matching = (struct matching){ .pattern = step->operand };
	bpf_loop(MATCHING_STEPS, match, &inner, 0);
	return step_compare(step, machine->matching.matches, true);
}

static __always_inline struct xtrace_record *next_record(struct machine *machine)
{
	__u64 size = machine->size;

	barrier_var(size);
	return (void *)machine->records + (size & (RECORDS_ROOM - XTRACE_SLOT_SIZE));
}

static __always_inline void log_value(struct machine *machine, bool is_text)
{
	struct xtrace_record *values = (void *)machine->records, *string = next_record(machine);
	__u32 index = machine->count++ % XTRACE_MAX_VALUES;
	__u64 length = machine->length % TEXT_ROOM;

	((__u64 *)(values + 1))[index] = machine->known ? machine->value : 0;
	values->value |= (__u32)machine->known << index;
	if (!is_text || !machine->known || length > XTRACE_STRING_MAX)
		return;
	/* packer.c takes a longer one for cut. */
	string->value = length + machine->cut;
	string->tag = sized_tag(XTRACE_KIND_STRING, index, length);
	bpf_probe_read_kernel(string + 1, length, machine->text);
	machine->size += (1 + (string->tag & XTRACE_SLOTS_MASK)) * XTRACE_SLOT_SIZE;
}

static long take_step(__u32 index, struct run *run)
{
	struct machine *machine = run->machine;
	const struct xtrace_step *step = &run->plan->steps[machine->next % XTRACE_MAX_STEPS];

	if (machine->next >= machine->end)
		return 1;
	machine->next++;
	switch (step->operation) {
	case XTRACE_STEP_ARGUMENT:
		machine->value = machine->arguments[step->operand & 31] &
				 ~0ULL >> (64U - 8 * step->size) % 64;
		machine->known = machine->known_arguments >> (step->operand & 31) & 1;
		break;
	case XTRACE_STEP_CURRENT:
		machine->value = bpf_get_current_task();
		machine->known = true;
		break;
	case XTRACE_STEP_LOAD:
		machine->known = machine->known &&
				 load(&machine->value, machine->value + step->operand, step->size);
		break;
	case XTRACE_STEP_SAVE:
		machine->saved = machine->value;
		machine->saved_known = machine->known;
		break;
	case XTRACE_STEP_STRING:
	case XTRACE_STEP_PATH:
		take_text(run, step);
		break;
	case XTRACE_STEP_COMPARE:
	case XTRACE_STEP_MATCH:
		machine->next = is_true(run, step) ? step->if_true : step->if_false;
		break;
	case XTRACE_STEP_LOG:
	case XTRACE_STEP_LOG_TEXT:
		log_value(machine, step->operation == XTRACE_STEP_LOG_TEXT);
		break;
	default:
		machine->value = step_compute(step, machine->value);
	}
	return 0;
}

/* The machine has its arguments. Returns false if the condition rejects them. */
static __always_inline bool run_steps(struct run *run)
{
	struct machine *machine = run->machine;
	struct xtrace_record *values = (void *)machine->records;
	__u32 count = run->plan->nr_values;

	machine->next = machine->count = values->value = 0;
	machine->end = run->plan->nr_steps;
	machine->size = values_slots(count) * XTRACE_SLOT_SIZE;
	values->tag = sized_tag(XTRACE_KIND_VALUES, count, count * sizeof(__u64));
	bpf_loop(XTRACE_MAX_STEPS, take_step, run, 0);
	return machine->next != XTRACE_REJECT;
}

static __always_inline void run_callers(const struct run *run, void *context)
{
	struct machine *machine = run->machine;
	struct xtrace_record *record = next_record(machine);
	__u64 *frames = (__u64 *)(record + 1), function = bpf_get_func_ip(context);
	__u32 own = 0;
	long size;

	if (!run->plan->callers)
		return;
	size = bpf_get_stack(context, frames, (OWN_FRAMES + XTRACE_MAX_CALLERS) * sizeof(*frames),
			     0);
	if (size <= 0)
		return;
#pragma unroll
	for (int i = OWN_FRAMES; i > 0; i--)
		own = frames[i - 1] - function < ENTRY_REACH ? i : own;
	record->value = size / sizeof(*frames);
	record->tag = sized_tag(XTRACE_KIND_STACK, own, size);
	machine->size += (1 + (record->tag & XTRACE_SLOTS_MASK)) * XTRACE_SLOT_SIZE;
}

/* The bytes that run_copy() takes. */
static __always_inline __u64 run_size(const struct run *run)
{
	__u64 size = run ? run->machine->size : 0;

	barrier_var(size);
	return size & (RECORDS_ROOM - 1);
}

static __always_inline void run_copy(const struct run *run, void *to)
{
	if (run)
		bpf_probe_read_kernel(to, run_size(run), run->machine->records);
}

#endif
