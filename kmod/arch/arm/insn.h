/* SPDX-License-Identifier: GPL-2.0 */
/* The ARM instructions that this port reads and writes. Each is named without its condition. */
#ifndef XTRACE_ARCH_ARM_INSN_H
#define XTRACE_ARCH_ARM_INSN_H

#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/minmax.h>
#include <linux/sizes.h>

#define INSN_SIZE	4
#define BRANCH_RANGE	SZ_32M
#define PC_LEAD		8	/* what an instruction reads as pc, beyond its own address */

#define REG_FP		11
#define REG_IP		12
#define REG_LR		14
#define REG_PC		15

#define INSN_COND	GENMASK(31, 28)
#define COND_ALWAYS	0xe0000000
#define COND_NONE	0xf0000000	/* other instructions, none of which a compiler branches by */

#define INSN_ADDS	BIT(23)		/* of a load: the sign of its offset */
#define INSN_RN		GENMASK(19, 16)
#define INSN_RD		GENMASK(15, 12)
#define INSN_RM		GENMASK(3, 0)
#define INSN_LIST	GENMASK(15, 0)
#define INSN_IMM12	GENMASK(11, 0)
#define INSN_IMM24	GENMASK(23, 0)

/* A mask, and what it leaves of the instruction. */
#define insn_is(insn, pattern) insn_matches(insn, pattern)
#define B		0x0f000000, 0x0a000000
#define BX		0x0ffffff0, 0x012fff10
#define PUSH		0x0fff0000, 0x092d0000
#define PUSH_ONE	0x0fff0fff, 0x052d0004
#define POP		0x0fff0000, 0x08bd0000
#define POP_ONE		0x0fff0fff, 0x049d0004
#define SUB_SP		0x0ffff000, 0x024dd000
#define ADD_SP		0x0ffff000, 0x028dd000
#define WRITE_SCTLR	0x0fff0fff, 0x0e010f10
#define UNDEFINED	0x0ff000f0, 0x07f000f0

#define INSN_B		0x0a000000
#define INSN_BL		0x0b000000
#define INSN_BX		0x012fff10
#define INSN_MOV	0x01a00000
#define INSN_MOVW	0x03000000
#define INSN_MOVT	0x03400000
#define INSN_PUSH_LR	0x052de004
#define INSN_LOAD_PC	0x051ff004	/* from the word behind it */

static inline bool insn_matches(u32 insn, u32 mask, u32 value)
{
	return (insn & INSN_COND) != COND_NONE && (insn & mask) == value;
}

/* The constant of a data-processing instruction. */
static inline u32 insn_constant(u32 insn)
{
	return ror32(insn & 0xff, 2 * (insn >> 8 & 0xf));
}

static inline unsigned long insn_target(u32 insn, unsigned long address)
{
	return address + PC_LEAD + INSN_SIZE * sign_extend32(insn, 23);
}

static inline u32 insn_branch(u32 opcode, unsigned long address, unsigned long target)
{
	return opcode | ((target - address - PC_LEAD) / INSN_SIZE & INSN_IMM24);
}

static inline bool within_branch(unsigned long one, unsigned long other)
{
	return max(one, other) - min(one, other) < BRANCH_RANGE - 2 * PC_LEAD;
}

#endif
