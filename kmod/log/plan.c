// SPDX-License-Identifier: GPL-2.0
#include <linux/stacktrace.h>

#include "arch/stubs.h"
#include "log/capture.h"
#include "log/memory.h"
#include "log/plan.h"

struct machine {
	const struct xtrace_plan *plan;
	struct arguments arguments;
	u64 value, saved;
	bool known, saved_known;

	/* The text is the payload of @string, which is the next record. A NUL follows it. */
	struct xtrace_record *string;
	unsigned int length;
	bool cut;
};

static char *text_of(const struct machine *machine)
{
	return (char *)(machine->string + 1);
}

static bool load(u64 *value, unsigned long address, unsigned int size)
{
	*value = 0;
	address = arch_plain_address(address);
	return read_linear(value, address, size) ||
	       (address >= PAGE_SIZE && xtrace_read_span(value, address, size));
}

static bool read_argument(const struct arguments *arguments, unsigned int index, u64 *word)
{
	if (!arguments->regs)
		*word = arguments->words[index];
	else if (index < ARCH_ARGUMENT_REGISTERS)
		*word = arch_argument(arguments->regs, index);
	else
		return load(word, arch_stack_arguments(arguments->regs) +
				  (index - ARCH_ARGUMENT_REGISTERS) * sizeof(long), sizeof(long));
	return true;
}

static bool take_argument(struct machine *machine, const struct xtrace_step *step)
{
	u64 high = 0;

	if (!read_argument(&machine->arguments, step->operand, &machine->value) ||
	    (step->size > sizeof(long) && !read_argument(&machine->arguments, step->operand + 1, &high)))
		return false;
	machine->value = (machine->value | high << 32) & GENMASK_ULL(8 * step->size - 1, 0);
	return true;
}

/* Adds to the text, as far as it has room. */
static bool append(struct machine *machine, unsigned long address, unsigned int most)
{
	unsigned int room = XTRACE_STRING_MAX - machine->length;
	long length = 0;

	address = arch_plain_address(address);
	if (address < PAGE_SIZE)
		return false;
	if (room)
		length = xtrace_read_string(text_of(machine) + machine->length, address, min(most, room));
	if (length < 0)
		return false;
	machine->length += length;
	machine->cut |= length == room;
	return true;
}

static void append_slash(struct machine *machine)
{
	if (machine->length < XTRACE_STRING_MAX)
		text_of(machine)[machine->length++] = '/';
}

static bool follow(u64 *pointer, u64 from, s8 words)
{
	return load(pointer, from + words * (long)sizeof(long), sizeof(long));
}

/* It takes no lock, so a rename meanwhile can give a path that never was. */
static bool take_path(struct machine *machine, struct xtrace_path_layout layout)
{
	u64 dentry = machine->value, mount = machine->saved, root, parent;
	unsigned long names[XTRACE_MAX_PATH_DEPTH];
	unsigned int i, count = 0;
	bool rooted = false;

	for (i = 0; i < XTRACE_MAX_PATH_DEPTH && !rooted; i++) {
		u64 name;

		if (!follow(&root, mount, layout.mount_root))
			return false;
		if (dentry == root) {
			if (!follow(&parent, mount, layout.mount_parent) ||
			    !follow(&dentry, mount, layout.mount_point))
				return false;
			parent -= layout.mount_start * (long)sizeof(long);
			rooted = (unsigned long)parent == mount;
			mount = (unsigned long)parent;
			continue;
		}
		if (!follow(&name, dentry, layout.dentry_name) ||
		    !follow(&parent, dentry, layout.dentry_parent))
			return false;
		names[count++] = name;
		/* A pipe or a socket lies in no directory. */
		if (parent == dentry)
			break;
		dentry = parent;
	}

	if (rooted)
		append_slash(machine);
	while (count--) {
		if (!append(machine, names[count], XTRACE_STRING_MAX))
			return false;
		if (count)
			append_slash(machine);
	}
	return true;
}

static void take_text(struct machine *machine, const struct xtrace_step *step)
{
	machine->length = 0;
	machine->cut = false;
	if (step->operation == XTRACE_STEP_STRING)
		machine->known = machine->known && append(machine, machine->value, step->operand);
	else
		machine->known = machine->known && machine->saved_known &&
				 take_path(machine, step->layout);
}

static bool is_true(struct machine *machine, const struct xtrace_step *step)
{
	struct matching matching = { .pattern = step->operand };

	if (!machine->known)
		return false;
	if (step->flags & XTRACE_STEP_SAVED)
		return machine->saved_known && step_compare(step, machine->saved, machine->value);
	if (step->operation == XTRACE_STEP_COMPARE)
		return step_compare(step, machine->value, step->operand);
	text_of(machine)[machine->length] = '\0';
	while (matching_step(&matching, machine->plan->patterns, text_of(machine)))
		;
	return step_compare(step, matching.matches, true);
}

/* Any step that neither tests nor logs. */
static void take_step(struct machine *machine, const struct xtrace_step *step)
{
	switch (step->operation) {
	case XTRACE_STEP_ARGUMENT:
		machine->known = take_argument(machine, step);
		break;
	case XTRACE_STEP_CURRENT:
		machine->value = (unsigned long)current;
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
		take_text(machine, step);
		break;
	default:
		machine->value = step_compute(step, machine->value);
	}
}

bool xtrace_plan_accepts(const struct xtrace_plan *plan, struct arguments arguments,
			 struct xtrace_record *records)
{
	struct machine machine = { plan, arguments, .string = records };
	unsigned int next = 0;

	while (next < plan->nr_tests) {
		const struct xtrace_step *step = &plan->steps[next++];

		if (step->operation >= XTRACE_STEP_COMPARE)
			next = is_true(&machine, step) ? step->if_true : step->if_false;
		else
			take_step(&machine, step);
	}
	return next != XTRACE_REJECT;
}

/* A text is logged once, so that the next has no stale bytes. */
static void log_text(struct machine *machine, unsigned int index)
{
	machine->string += xtrace_finish_record(machine->string, XTRACE_KIND_STRING,
						index | (machine->cut ? XTRACE_STRING_CUT : 0),
						machine->length, machine->length);
	machine->length = 0;
}

unsigned int xtrace_plan_log(const struct xtrace_plan *plan, struct arguments arguments,
			     struct xtrace_record *records)
{
	struct machine machine = { plan, arguments, .string = records + values_slots(plan->nr_values) };
	const struct xtrace_step *step, *end = plan->steps + plan->nr_steps;
	u64 *words = (u64 *)(records + 1);
	unsigned int count = 0;
	u32 known = 0;

	if (!plan->nr_values)
		return 0;
	for (step = plan->steps + plan->nr_tests; step < end; step++) {
		if (step->operation < XTRACE_STEP_LOG) {
			take_step(&machine, step);
			continue;
		}
		if (step->operation == XTRACE_STEP_LOG_TEXT && machine.known)
			log_text(&machine, count);
		known |= (u32)machine.known << count;
		words[count++] = machine.known ? machine.value : 0;
	}
	xtrace_finish_record(records, XTRACE_KIND_VALUES, count, known, count * sizeof(*words));
	return machine.string - records;
}

/* The function is on the stack too if it came by its fentry site, and not by an XRay sled. */
static unsigned int count_own_frames(const unsigned long *frames, unsigned int count,
				     const struct tracee *tracee)
{
	unsigned int i;

	count = min_t(unsigned int, count, OWN_FRAMES);
	for (i = 0; i < count; i++)
		if (frames[i] - tracee->entry <= 2 * ARCH_JUMP_SIZE)
			return i + 1;
	for (i = 0; i < count; i++)
		if (!within_module(frames[i], THIS_MODULE) && !xtrace_is_stub(frames[i]))
			break;
	return i;
}

unsigned int xtrace_plan_log_callers(const struct xtrace_plan *plan, const struct tracee *tracee,
				     struct xtrace_record *records)
{
	unsigned long frames[OWN_FRAMES + XTRACE_MAX_CALLERS];
	u64 *callers = (u64 *)(records + 1);
	unsigned int i, own, count;

	if (!plan->callers)
		return 0;
	count = stack_trace_save(frames, OWN_FRAMES + plan->callers, 0);
	own = count_own_frames(frames, count, tracee);
	count = min_t(unsigned int, count - own, plan->callers);
	for (i = 0; i < count; i++)
		callers[i] = frames[own + i];
	return xtrace_finish_record(records, XTRACE_KIND_STACK, 0, count, count * sizeof(*callers));
}
