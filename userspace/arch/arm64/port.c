// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <string.h>

#include "arch/arm64/convention.h"
#include "base/words.h"
#include "kmod/arch/arm64/shared.h"

#define INSN_SIZE 4
#define B_SHIFT 26
#define B_OPCODE 5

static uint64_t jump_target(const uint8_t *code, uint64_t address)
{
	uint32_t insn;

	memcpy(&insn, code, sizeof(insn));
	if (insn >> B_SHIFT != B_OPCODE)
		return 0;
	return address + (int64_t)((int32_t)(insn << (32 - B_SHIFT)) >> (32 - B_SHIFT)) * INSN_SIZE;
}

static bool has_timer(const char *name)
{
	(void)name;
	return file_has_word(CLOCK_SOURCES, "", "arch_sys_counter");
}

static bool cpu_has(const char *feature)
{
	return file_has_word("/proc/cpuinfo", "Features", feature);
}

/* clang-format off */
static const struct arch_feature features[] = {
	{ "arch-timer", "the counter clock",
	  "the kernel has no architected counter, so the slower mono clock is the default",
	  .is_present = has_timer },
	{ "stable-counter", "the counter clock", .asks_module = true },
	{ "atomics", "the module's fastest path",
	  "without the LSE atomics of ARMv8.1, a call takes ten instructions more",
	  .is_present = cpu_has },
	KALLSYMS_ALL_FEATURE,
	{ "kretprobes", "the module", "use a kernel with CONFIG_KRETPROBES",
	  .symbol = "__kretprobe_trampoline", .required = true },
	{ "ftrace-call-ops", "the module",
	  "use Linux 6.10 or later, with CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS",
	  .symbol = "ftrace_find_unique_ops", .required = true },
	{}
};
/* clang-format on */

static const char *const no_vectors[] = { NULL };

static const char *const tracer_functions[] = {
	/* The clock source, and the workarounds for its errata. */
	"arch_counter_*",
	"arch_timer_read_*",
	"*_read_cnt?ct_el0",
	NULL,
};

/* The machine or a CPU goes to sleep inside these, and wakes up outside them. */
static const char *const stack_switchers[] = {
	"psci_system_suspend",
	"psci_suspend_finisher",
	"__invoke_psci_fn_*",
	NULL,
};

const struct arch arm64_arch = {
	.name = "aarch64",
	.title = "arm64",
	.machines = (const char *const[]){ "aarch64", "armv8l", NULL },
	.word_size = ARM64_WORD_SIZE,
	.argument_registers = ARCH_ARGUMENT_REGISTERS,
	.result_registers = ARCH_RESULT_REGISTERS,
	.place_argument = arm64_place_argument,
	.place_result = arm64_place_result,

	.elf_machine = EM_AARCH64,
	.relative_relocation = R_AARCH64_PREL64,
	.entry_table = "__patchable_function_entries",
	.entry_table_lead = 2 * INSN_SIZE,
	.max_entry_offset = ARCH_MAX_ENTRY_OFFSET,
	.xray_sled_size = ARCH_XRAY_SLED_SIZE,
	.max_jump_size = INSN_SIZE,
	.jump_target = jump_target,

	.syscall_prefix = "__arm64_sys_",
	.counter = "architected counter",
	.clocks = { [XTRACE_CLOCK_COUNTER] = "counter" },
	.features = features,
	.vectors = no_vectors,

	.tracer_functions = tracer_functions,
	.stack_switchers = stack_switchers,
	.return_hook = "return_to_handler",
};
