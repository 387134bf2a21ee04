// SPDX-License-Identifier: GPL-2.0
/*
 * Instructions have one size, and the kernel keeps its literals elsewhere, so a function is
 * read from end to end. There is no table of frames. But a kernel with frame pointers is built
 * without sibling calls, and what is left of indirect branches are the jump tables.
 */
#include "arch/arm64/internal.h"

/* How far before its br a jump table's base can be loaded. */
#define TABLE_REACH 8

#define INSN_ADD_X_MASK		0xff000000	/* with a shifted or an extended register */
#define INSN_ADD_X		0x8b000000
#define INSN_BRANCH_REG_MASK	0xfe000000
#define INSN_BRANCH_REG		0xd6000000
#define INSN_LINKS		BIT(21)
#define INSN_B_COND_MASK	0xff000000	/* b.cond and bc.cond */

/* Bits 52 to 55 of a kernel address, whatever its tag. */
#define KERNEL_ADDRESS		GENMASK(55, 52)

/*
 * ftrace keeps a pointer to an ops in the 8 bytes before each function. They lie at the end of
 * the symbol before, and may look like any instruction.
 */
static bool is_ftrace_literal(unsigned long address)
{
	unsigned long literal = ALIGN_DOWN(address, sizeof(u64));

	return (READ_ONCE(*(u64 *)literal) & KERNEL_ADDRESS) == KERNEL_ADDRESS &&
	       kernel_call(ftrace_location_range)(literal + 3 * AARCH64_INSN_SIZE,
						  literal + 4 * AARCH64_INSN_SIZE);
}

/*
 * Both compilers end a switch with this. Returns the label, which lies in the function; or 0.
 *
 *	adr xN, label;  ...;  add xN, xN, offset;  ...;  br xN
 */
static unsigned long jump_table_base(unsigned long address, unsigned int reg)
{
	bool added = false;
	unsigned int i;

	for (i = 0; i < TABLE_REACH; i++) {
		u32 insn;

		address -= AARCH64_INSN_SIZE;
		if (get_kernel_nofault(insn, (u32 *)address) || FIELD_GET(INSN_RD, insn) != reg)
			continue;
		if (added && aarch64_insn_is_adr(insn))
			return insn_target(insn, address, INSN_IMM19);
		if (added || (insn & INSN_ADD_X_MASK) != INSN_ADD_X)
			return 0;
		added = true;
		reg = FIELD_GET(INSN_RN, insn);
	}
	return 0;
}

/*
 * For erratum 843419 of the Cortex-A53, the linker moves an instruction out of a function, to a
 * veneer that has a symbol of its own and branches back.
 */
static bool leads_to_veneer(const struct branch *branch)
{
	unsigned long back = branch->target + AARCH64_INSN_SIZE;
	u32 insns[2];

	return !copy_from_kernel_nofault(insns, (void *)branch->target, sizeof(insns)) &&
	       !aarch64_insn_is_class_branch_sys(insns[0]) &&
	       insns[1] == insn_b(back, branch->address + AARCH64_INSN_SIZE);
}

/* All but a plain ret and a jump table are left as FLOW_MEMORY, which no site can replace. */
static void describe_indirect(u32 insn, struct branch *branch)
{
	branch->flow = FLOW_MEMORY;
	if (insn == INSN_RET) {
		branch->flow = FLOW_RETURN;
		branch->site = branch->address;
	} else if (aarch64_insn_is_br(insn)) {
		branch->target = jump_table_base(branch->address, FIELD_GET(INSN_RN, insn));
		if (branch->target)
			branch->flow = FLOW_JUMP;
	}
}

static bool describe(u32 insn, struct branch *branch)
{
	unsigned long address = branch->address;

	branch->flow = FLOW_JUMP;
	if (aarch64_insn_is_b(insn)) {
		branch->target = insn_target(insn, address, INSN_IMM26);
		branch->site = address;
		return !leads_to_veneer(branch);
	} else if ((insn & INSN_B_COND_MASK) == aarch64_insn_get_bcond_value() ||
		   aarch64_insn_is_cbz(insn) || aarch64_insn_is_cbnz(insn)) {
		branch->target = insn_target(insn, address, INSN_IMM19);
	} else if (aarch64_insn_is_tbz(insn) || aarch64_insn_is_tbnz(insn)) {
		branch->target = insn_target(insn, address, INSN_IMM14);
	} else if ((insn & INSN_BRANCH_REG_MASK) == INSN_BRANCH_REG && !(insn & INSN_LINKS)) {
		describe_indirect(insn, branch);
	} else if (aarch64_insn_is_brk(insn)) {
		branch->flow = FLOW_TRAP;
	} else {
		return false;
	}
	return true;
}

int xtrace_arch_next_branch(unsigned long *address, unsigned long end, struct branch *branch)
{
	while (*address < end) {
		u32 insn = insn_at(*address);

		*address += AARCH64_INSN_SIZE;
		if (!aarch64_insn_is_class_branch_sys(insn))
			continue;
		*branch = (struct branch){ .address = *address - AARCH64_INSN_SIZE };
		if (describe(insn, branch) && !is_ftrace_literal(branch->address))
			return 1;
	}
	return 0;
}

enum frame xtrace_arch_frame_at(unsigned long address, const struct module *mod)
{
	return FRAME_EMPTY;
}

unsigned long xtrace_arch_skip_body(unsigned long address, unsigned long end,
				    const struct module *mod)
{
	return address;
}

/* An idle sled is a branch over its own no-ops. */
bool xtrace_arch_xray_sled_is_idle(unsigned long address)
{
	return insn_at(address) == insn_b(address, address + ARCH_XRAY_SLED_SIZE);
}

/* There are no inline static calls. */
unsigned long xtrace_arch_next_variable_tail(const struct module *mod, unsigned int *index)
{
	return 0;
}
