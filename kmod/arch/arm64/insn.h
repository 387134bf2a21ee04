/* SPDX-License-Identifier: GPL-2.0 */
/* The few instructions that this port writes. The kernel's own generators are not exported. */
#ifndef XTRACE_ARCH_ARM64_INSN_H
#define XTRACE_ARCH_ARM64_INSN_H

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/sizes.h>
#include <asm/insn.h>

#define BRANCH_RANGE	SZ_128M

#define INSN_RET	0xd65f03c0
#define INSN_MOV_X9_LR	0xaa1e03e9
#define INSN_BR_X16	0xd61f0200
#define INSN_BLR_X16	0xd63f0200

#define INSN_RD		GENMASK(4, 0)
#define INSN_RN		GENMASK(9, 5)
#define INSN_IMM12	GENMASK(21, 10)
#define INSN_IMM14	GENMASK(18, 5)
#define INSN_IMM16	GENMASK(20, 5)
#define INSN_IMM19	GENMASK(23, 5)
#define INSN_IMM26	GENMASK(25, 0)
#define INSN_IMMLO	GENMASK(30, 29)

/* Where the branch @insn leads from @address, if @field has its distance in instructions. */
#define insn_target(insn, address, field) \
	((address) + AARCH64_INSN_SIZE * sign_extend64(FIELD_GET(field, insn), HWEIGHT32(field) - 1))

static inline u32 insn_b(unsigned long address, unsigned long target)
{
	return aarch64_insn_get_b_value() |
	       FIELD_PREP(INSN_IMM26, (target - address) / AARCH64_INSN_SIZE & INSN_IMM26);
}

static inline u32 insn_movz_w(unsigned int reg, u16 low)
{
	return 0x52800000 | FIELD_PREP(INSN_IMM16, low) | reg;
}

static inline u32 insn_movk_w(unsigned int reg, u16 high)
{
	return 0x72a00000 | FIELD_PREP(INSN_IMM16, high) | reg;
}

static inline u32 insn_adrp_x16(unsigned long address, unsigned long target)
{
	unsigned long pages = target / SZ_4K - address / SZ_4K;

	return aarch64_insn_get_adrp_value() | FIELD_PREP(INSN_IMMLO, pages % 4) |
	       (pages / 4 << __bf_shf(INSN_IMM19) & INSN_IMM19) | 16;
}

static inline u32 insn_add_x16(unsigned int offset)
{
	return 0x91000210 | FIELD_PREP(INSN_IMM12, offset);
}

#endif
