// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel rewrites returns and indirect jumps at boot, to suit the mitigations
 * in force. Each had five bytes or more, and is now one of
 *
 *	ret; int3; int3; int3; int3		jmp *%reg; int3; nop
 *	jmp <return thunk>			[cs] jmp <retpoline, call-depth or ITS thunk>
 *						lfence; jmp *%reg
 *
 * All but the last can make way for a jump.
 */
#include <asm/nospec-branch.h>

#include "arch/x86/internal.h"

#define NR_REGISTERS	16
#define OPCODE_GROUP5	0xff
#define GROUP5_JMP	4
#define REX_B		0x41

static bool starts_with(unsigned long address, const char *bytes, size_t length)
{
	return !memcmp((void *)address, bytes, length);
}

static bool is_return_thunk(unsigned long target)
{
	unsigned long *chosen = kernel_object(x86_return_thunk);

	return target == kernel_address(__x86_return_thunk) || (chosen && target == *chosen);
}

static int thunk_array_register(unsigned long target, unsigned long array)
{
	unsigned long offset = target - array;

	if (!array || offset >= NR_REGISTERS * RETPOLINE_THUNK_SIZE)
		return -1;
	return offset % RETPOLINE_THUNK_SIZE ? -1 : offset / RETPOLINE_THUNK_SIZE;
}

/* ITS thunks are allocated on demand and have no symbol, so they are known by their code. */
static int its_thunk_register(unsigned long target)
{
	u8 bytes[4], *code = bytes;
	int high = 0;

	if (copy_from_kernel_nofault(bytes, (void *)target, sizeof(bytes)))
		return -1;
	if (*code == REX_B) {
		high = 8;
		code++;
	}
	if (code[0] != OPCODE_GROUP5 || (code[1] & ~7) != 0xe0 || code[2] != INT3_INSN_OPCODE)
		return -1;
	return high + (code[1] & 7);
}

static int thunk_register(unsigned long target)
{
	int reg = thunk_array_register(target, kernel_address(__x86_indirect_thunk_array));

	if (reg < 0)
		reg = thunk_array_register(target, kernel_address(__x86_indirect_jump_thunk_array));
	return reg < 0 ? its_thunk_register(target) : reg;
}

/* @size is that of the jump without its prefixes, which stay as they are. */
static void describe_jump(const struct insn *insn, unsigned int size, struct branch *branch)
{
	unsigned long next = branch->address + insn->length;
	int reg;

	branch->flow = FLOW_JUMP;
	branch->target = next + insn->immediate.value;
	if (size < JMP32_INSN_SIZE)
		return;

	branch->site = next - size;
	if (is_return_thunk(branch->target)) {
		branch->flow = FLOW_RETURN;
		return;
	}
	reg = thunk_register(branch->target);
	if (reg >= 0) {
		branch->flow = FLOW_REGISTER;
		branch->reg = reg;
	}
}

static void describe_indirect(const struct insn *insn, unsigned long end, struct branch *branch)
{
	unsigned long address = branch->address;

	if (X86_MODRM_MOD(insn->modrm.value) != 3) {
		branch->flow = FLOW_MEMORY;
		return;
	}
	branch->flow = FLOW_REGISTER;
	branch->reg = X86_MODRM_RM(insn->modrm.value) + (X86_REX_B(insn->rex_prefix.value) ? 8 : 0);

	/* Only where a retpoline was are the bytes behind the int3 known to be padding. */
	if (HAVE_RETPOLINES && address + JMP32_INSN_SIZE <= end &&
	    !starts_with(address - 3, "\x0f\xae\xe8", 3) &&
	    (starts_with(address + insn->length, "\xcc\x90", 2) ||
	     starts_with(address + insn->length, "\xcc\x66\x90", 3) ||
	     starts_with(address + insn->length, "\xcc\xcc\xcc", 3)))
		branch->site = address;
}

static bool describe(const struct insn *insn, unsigned long end, struct branch *branch)
{
	const u8 *opcode = insn->opcode.bytes;

	if (insn->vex_prefix.nbytes)
		return false;

	switch (opcode[0]) {
	case INT3_INSN_OPCODE:
		branch->flow = FLOW_TRAP;
		return true;
	case RET_INSN_OPCODE:
		branch->flow = FLOW_RETURN;
		if (branch->address + JMP32_INSN_SIZE <= end &&
		    starts_with(branch->address, "\xc3\xcc\xcc\xcc\xcc", JMP32_INSN_SIZE))
			branch->site = branch->address;
		return true;
	case JMP8_INSN_OPCODE:
	case 0x70 ... 0x7f:
		describe_jump(insn, JMP8_INSN_SIZE, branch);
		return true;
	case JMP32_INSN_OPCODE:
		describe_jump(insn, JMP32_INSN_SIZE, branch);
		return true;
	case 0x0f:
		if ((opcode[1] & 0xf0) != 0x80)
			return false;
		describe_jump(insn, JMP32_INSN_SIZE + 1, branch);
		return true;
	case OPCODE_GROUP5:
		if (X86_MODRM_REG(insn->modrm.value) != GROUP5_JMP)
			return false;
		describe_indirect(insn, end, branch);
		return true;
	default:
		return false;
	}
}

int xtrace_arch_next_branch(unsigned long *address, unsigned long end, struct branch *branch)
{
	while (*address < end) {
		struct insn insn;

		if (kernel_call(insn_decode)(&insn, (void *)*address,
					     min_t(unsigned long, end - *address, MAX_INSN_SIZE),
					     INSN_MODE_KERN))
			return -EILSEQ;

		*branch = (struct branch){ .address = *address };
		*address += insn.length;
		if (describe(&insn, end, branch))
			return 1;
	}
	return 0;
}

/* An idle sled is a short jump over its own no-op. */
bool xtrace_arch_xray_sled_is_idle(unsigned long address)
{
	return starts_with(address, "\xeb\x09", JMP8_INSN_SIZE);
}
