// SPDX-License-Identifier: GPL-2.0
/* Writes jumps over sites, through the kernel's own batches of int3 patching. */
#include "arch/x86/internal.h"
#include "compat/kprobes.h"

#define JCC32_INSN_SIZE (JMP32_INSN_SIZE + 1)

/* An optimized kprobe overwrites a jump's worth of text, and runs a copy of it. */
#define KPROBE_REACH (JMP32_INSN_SIZE - 1)

/* A conditional jump keeps its condition. */
static unsigned int jump_size(const u8 *code)
{
	return code[0] == 0x0f ? JCC32_INSN_SIZE : JMP32_INSN_SIZE;
}

static unsigned int make_jump(const struct site *site, u8 jump[SITE_MAX_SIZE])
{
	unsigned int size = jump_size(site->arch.original);
	s32 distance = stub_address(site) - (site->address + size);

	if (size == JCC32_INSN_SIZE)
		memcpy(jump, site->arch.original, 2);
	else
		jump[0] = JMP32_INSN_OPCODE;
	memcpy(jump + size - sizeof(distance), &distance, sizeof(distance));
	return size;
}

void xtrace_arch_queue_patch(struct site *site)
{
	u8 jump[MAX_INSN_SIZE] = {};
	unsigned int size;

	assert_kernel_lock(text_mutex);
	memcpy(site->arch.original, (void *)site->address, jump_size((u8 *)site->address));
	size = make_jump(site, jump);
	kernel_call(text_poke_queue)((void *)site->address, jump, size, jump);
}

/*
 * A CPU that hits the int3 meanwhile has an instruction emulated for it. The kernel cannot
 * emulate every original, so it is given the jump to the stub, which has the same effect.
 */
void xtrace_arch_queue_restore(const struct site *site)
{
	u8 jump[MAX_INSN_SIZE] = {};
	unsigned int size = make_jump(site, jump);

	assert_kernel_lock(text_mutex);
	kernel_call(text_poke_queue)((void *)site->address, site->arch.original, size, jump);
}

void xtrace_arch_commit_sites(void)
{
	assert_kernel_lock(text_mutex);
	kernel_call(text_poke_finish)();
}

bool xtrace_arch_site_is_intact(const struct site *site)
{
	u8 jump[SITE_MAX_SIZE];

	return !memcmp((void *)site->address, jump, make_jump(site, jump));
}

static bool kprobe_within(unsigned long address, unsigned long end)
{
	for (; address < end; address++) {
		struct kprobe *kprobe = kprobe_at(address);

		if (kprobe && !kprobe_ftrace(kprobe))
			return true;
	}
	return false;
}

bool xtrace_arch_kprobe_reaches(unsigned long address)
{
	return kprobe_within(address - KPROBE_REACH, address);
}

bool xtrace_arch_site_has_kprobe(const struct site *site)
{
	return kprobe_within(site->address - KPROBE_REACH, site->address + JMP32_INSN_SIZE);
}

unsigned long xtrace_arch_kprobe_maker(void)
{
	return kernel_address(arch_prepare_kprobe);
}

unsigned long xtrace_arch_kprobe_remover(void)
{
	return kernel_address(arch_remove_kprobe);
}

bool xtrace_arch_kprobe_meets_site(struct arch_regs *regs)
{
	const struct kprobe *kprobe = (void *)arch_argument(regs, 0);
	unsigned long address = (unsigned long)kprobe->addr, end;

	for (end = address + 1; end <= address + KPROBE_REACH + JCC32_INSN_SIZE; end++) {
		s32 distance;

		if (!copy_from_kernel_nofault(&distance, (s32 *)end - 1, sizeof(distance)) &&
		    xtrace_is_stub(end + distance))
			return true;
	}
	return false;
}
