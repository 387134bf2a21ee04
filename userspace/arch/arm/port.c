// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <string.h>
#include <sys/param.h>

#include "arch/arch.h"
#include "base/words.h"
#include "kmod/arch/arm/shared.h"

#define WORD_SIZE 4
#define INSN_SIZE 4
#define PC_LEAD 8
#define B_SHIFT 24
#define B_ALWAYS 0xea

/* The AAPCS, "Parameter Passing": the stack goes on where the four registers end. */
static int place_argument(struct placement *placement, const struct value_type *type)
{
	int alignment = natural_alignment(type) > WORD_SIZE ? 2 : 1;
	int word = roundup(placement->registers + placement->stack, alignment);
	int end = word + (int)howmany(type->size, WORD_SIZE);

	placement->registers = MIN(end, ARCH_ARGUMENT_REGISTERS);
	placement->stack = end - placement->registers;
	return word;
}

/* A larger struct goes where r0 points at the entry, and the function need not keep r0. */
static enum result_place place_result(struct placement *placement, const struct value_type *type)
{
	if (type->kind != TYPE_STRUCT || type->size <= WORD_SIZE)
		return RESULT_IN_REGISTERS;
	placement->registers++;
	return RESULT_LOST;
}

static uint64_t jump_target(const uint8_t *code, uint64_t address)
{
	uint32_t insn;

	memcpy(&insn, code, sizeof(insn));
	if (insn >> B_SHIFT != B_ALWAYS)
		return 0;
	return (uint32_t)(address + PC_LEAD +
			  ((int32_t)(insn << (32 - B_SHIFT)) >> (32 - B_SHIFT)) * INSN_SIZE);
}

static bool has_timer(const char *name)
{
	(void)name;
	return file_has_word(CLOCK_SOURCES, "", "arch_sys_counter");
}

/* clang-format off */
static const struct arch_feature features[] = {
	{ "arch-timer", "the counter clock",
	  "this CPU has no architected timer, so the slower mono clock is the default",
	  .is_present = has_timer },
	{ "stable-counter", "the counter clock", .asks_module = true },
	{ "kretprobes", "the module", "use a kernel with CONFIG_KRETPROBES",
	  .symbol = "__kretprobe_trampoline", .required = true },
	{ "unwind-tables", "the module", "use a kernel with CONFIG_UNWINDER_ARM",
	  .symbol = "unwind_table_add", .required = true },
	{}
};
/* clang-format on */

static const char *const none[] = { NULL };

const struct arch arm_arch = {
	.name = "arm",
	.title = "32-bit ARM",
	.machines = (const char *const[]){ "armv[4-7]*l", NULL },
	.word_size = WORD_SIZE,
	.argument_registers = ARCH_ARGUMENT_REGISTERS,
	.result_registers = ARCH_RESULT_REGISTERS,
	.place_argument = place_argument,
	.place_result = place_result,

	.elf_machine = EM_ARM,
	.relative_relocation = R_ARM_REL32,
	.entry_table = "__mcount_loc",
	.max_entry_offset = ARCH_MAX_ENTRY_OFFSET,
	.xray_sled_size = ARCH_XRAY_SLED_SIZE,
	.max_jump_size = INSN_SIZE,
	.jump_target = jump_target,

	.syscall_prefix = "sys_",
	.counter = "architected counter",
	.clocks = { [XTRACE_CLOCK_COUNTER] = "counter" },
	.features = features,
	.vectors = none,

	.bpf_obstacle = "32-bit ARM has neither BPF trampolines nor fprobe to hook a function with",
	.tracer_functions = none,
	.stack_switchers = none,
};
