// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <string.h>

#include "arch/x86/convention.h"
#include "base/words.h"
#include "kmod/arch/x86/shared.h"

#define JMP_REL32 0xe9
#define JMP_REL8 0xeb
#define JMP_REL32_SIZE 5
#define ENDBR_SIZE 4

static uint64_t jump_target(const uint8_t *code, uint64_t address)
{
	int32_t distance;

	if (code[0] == JMP_REL8)
		return address + 2 + (int8_t)code[1];
	memcpy(&distance, code + 1, sizeof(distance));
	return code[0] == JMP_REL32 ? address + JMP_REL32_SIZE + distance : 0;
}

static bool cpu_has(const char *flag)
{
	return file_has_word("/proc/cpuinfo", "flags", flag);
}

/* The kernel withdraws a clock source that it finds unstable. */
static bool tsc_is_stable(const char *name)
{
	(void)name;
	return file_has_word(CLOCK_SOURCES, "", "tsc") ||
	       file_has_word(CLOCK_SOURCES, "", "tsc-early");
}

#define CPU_FEATURE(bit, flag, clocks, advice)                                                \
	{ .name = (flag),                                                                     \
	  .needed_by = (clocks) == TSC_CLOCKS ? "the tsc and tscp clocks" : "the tscp clock", \
	  .remedy = (advice),                                                                 \
	  .is_present = cpu_has },

/* clang-format off */
static const struct arch_feature features[] = {
	CPU_FEATURES(CPU_FEATURE)
	{ "stable-tsc", "tsc as the default clock",
	  "the kernel does not trust the TSC, so the slower mono clock is the default",
	  .is_present = tsc_is_stable },
	KALLSYMS_ALL_FEATURE,
	{ "rethook", "the module", "use a kernel with CONFIG_RETHOOK",
	  .symbol = "rethook_hook", .required = true },
	{ "return-thunks", "the module's fast exits",
	  "without CONFIG_MITIGATION_RETHUNK (CONFIG_RETHUNK before 6.9) every call is closed by "
	  "a return hook, which costs several times as much",
	  .symbol = "__x86_return_thunk" },
	{}
};
/* clang-format on */

#define VECTOR_NAME(name) #name,
static const char *const vectors[] = { ARCH_VECTORS(VECTOR_NAME) NULL };

/* As <asm/irq_vectors.h> numbers them. */
static const char *vector_name(uint32_t number)
{
	static const char *const names[] = {
		[0xec] = "local_timer",
		[0xf4] = "deferred_error_apic",
		[0xf6] = "irq_work",
		[0xf7] = "x86_platform_ipi",
		[0xf9] = "threshold_apic",
		[0xfa] = "thermal_apic",
		[0xfb] = "call_function_single",
		[0xfc] = "call_function",
		[0xfd] = "reschedule",
		[0xfe] = "error_apic",
		[0xff] = "spurious_apic",
	};

	return number < sizeof(names) / sizeof(*names) ? names[number] : NULL;
}

static const char *const tracer_functions[] = {
	/* A multi-attach link's return hook. */
	"rethook_*",
	"arch_rethook_*",
	/* The clock sources. */
	"read_tsc",
	"read_hpet",
	"acpi_pm_read*",
	"kvm_clock_*",
	"pvclock_clocksource_read*",
	"read_hv_clock_*",
	"xen_clocksource_*",
	NULL,
};

static const char *const stack_switchers[] = {
	"__restore_processor_state",
	"x86_acpi_suspend_lowlevel",
	/* The machine goes to sleep inside these, and wakes up outside them. */
	"x86_acpi_enter_sleep_state",
	"acpi_enter_sleep_state",
	"acpi_hw_legacy_sleep",
	"acpi_hw_extended_sleep",
	"acpi_hw_write*",
	"acpi_write",
	"acpi_os_write_port",
	"acpi_os_write_memory",
	NULL,
};

const struct arch x86_arch = {
	.name = "x86_64",
	.title = "x86-64",
	.machines = (const char *const[]){ "x86_64", NULL },
	.word_size = X86_WORD_SIZE,
	.argument_registers = ARCH_ARGUMENT_REGISTERS,
	.result_registers = ARCH_RESULT_REGISTERS,
	.place_argument = x86_place_argument,
	.place_result = x86_place_result,

	.elf_machine = EM_X86_64,
	.relative_relocation = R_X86_64_PC64,
	.entry_table = "__mcount_loc",
	.max_entry_offset = ENDBR_SIZE,
	.xray_sled_size = ARCH_XRAY_SLED_SIZE,
	.max_jump_size = JMP_REL32_SIZE,
	.jump_target = jump_target,

	.syscall_prefix = "__x64_sys_",
	.counter = "TSC",
	.clocks = { [XTRACE_CLOCK_TSC] = "tsc", [XTRACE_CLOCK_TSCP] = "tscp" },
	.features = features,
	.vectors = vectors,
	.vector_name = vector_name,

	.tracer_functions = tracer_functions,
	.stack_switchers = stack_switchers,
	.return_hook = "arch_rethook_trampoline",
};
