// SPDX-License-Identifier: GPL-2.0
/*
 * A function's constants and jump tables lie among its instructions, and must not be taken for
 * them. A word is a literal if an instruction loads it, or if it is an address in the function.
 * Flow is not followed, since nothing in the text leads to the target of a static branch.
 */
#include <linux/bitmap.h>

#include "arch/arm/internal.h"
#include "base/locks.h"

#define MAX_WORDS	(SZ_128K / INSN_SIZE)
#define MAX_ROUNDS	4

#define LOAD_LITERAL	0x0f3f0000, 0x051f0000	/* ldr, ldrb */
#define LOAD_EXTRA	0x0f6f0090, 0x014f0090	/* ldrd, ldrh, ldrsb, ldrsh */
#define LOAD_PAIR	0x0f700fff, 0x014000d0	/* ldrd from where a register points */
#define LOAD_LIST	0x0ff00000, 0x08900000	/* ldm, likewise */
#define ADR_FORWARD	0x0fff0000, 0x028f0000
#define ADR_BACK	0x0fff0000, 0x024f0000
#define INSN_LOADS	BIT(20)			/* in LOAD_EXTRA, it is clear for ldrd */

static struct {
	unsigned long start, end;
	bool has_frame;
	bool looked_back;	/* a word was read as an instruction before it was found loaded */
	DECLARE_BITMAP(literals, MAX_WORDS);
	DECLARE_BITMAP(before, MAX_WORDS);	/* those of the round before */
} sweep;

static bool is_inside(unsigned long address)
{
	return address - sweep.start < sweep.end - sweep.start;
}

static unsigned int index_of(unsigned long address)
{
	return (address - sweep.start) / INSN_SIZE;
}

static void mark(unsigned long from, long offset, unsigned int words)
{
	unsigned long address = from + PC_LEAD + offset;

	for (; words-- && is_inside(address); address += INSN_SIZE)
		if (!__test_and_set_bit(index_of(address), sweep.literals) && address <= from)
			sweep.looked_back = true;
}

static long with_sign(u32 insn, u32 offset)
{
	return insn & INSN_ADDS ? offset : -offset;
}

/* The words that the instruction behind an adr loads through its register. */
static unsigned int words_loaded_through(unsigned long address, unsigned int reg)
{
	u32 insn = is_inside(address) ? insn_at(address) : 0;

	if (FIELD_GET(INSN_RN, insn) != reg)
		return 0;
	if (insn_is(insn, LOAD_LIST))
		return hweight16(insn);
	return insn_is(insn, LOAD_PAIR) ? 2 : 0;
}

static void take_insn(unsigned long address, u32 insn)
{
	if (insn_is(insn, LOAD_LITERAL))
		mark(address, with_sign(insn, insn & INSN_IMM12), 1);
	else if (insn_is(insn, LOAD_EXTRA))
		mark(address, with_sign(insn, (insn >> 4 & 0xf0) | (insn & 0xf)),
		     insn & INSN_LOADS ? 1 : 2);
	else if (insn_is(insn, ADR_FORWARD) || insn_is(insn, ADR_BACK))
		mark(address, with_sign(insn, insn_constant(insn)),
		     words_loaded_through(address + INSN_SIZE, FIELD_GET(INSN_RD, insn)));
	else if (insn_is(insn, PUSH) || insn_is(insn, SUB_SP))
		sweep.has_frame = true;
}

static void find_once(unsigned int words)
{
	unsigned long address;
	unsigned int i, pushes = 0;

	bitmap_zero(sweep.literals, words);
	sweep.has_frame = false;
	for (i = 0, address = sweep.start; i < words; i++, address += INSN_SIZE) {
		u32 insn = insn_at(address);

		if (is_inside(insn))
			__set_bit(i, sweep.literals);
		if (test_bit(i, sweep.literals) || test_bit(i, sweep.before))
			continue;
		take_insn(address, insn);
		pushes += insn_is(insn, PUSH_ONE);
	}
	/* The fentry site has one. */
	sweep.has_frame |= pushes > 1;
}

/*
 * A literal that only later instructions load is first read as an instruction, and may seem to
 * load others. So rounds are repeated without the loaded words, until two agree.
 */
bool xtrace_arm_find_literals(unsigned long start, unsigned long end)
{
	unsigned int round, words = (end - start) / INSN_SIZE;

	lockdep_assert_held(&xtrace_mutex);
	if (words > MAX_WORDS)
		return false;
	sweep.start = start;
	sweep.end = end;
	sweep.looked_back = false;
	bitmap_zero(sweep.before, words);

	for (round = 0; round < MAX_ROUNDS; round++) {
		find_once(words);
		if (!sweep.looked_back || bitmap_equal(sweep.literals, sweep.before, words))
			return true;
		bitmap_copy(sweep.before, sweep.literals, words);
	}
	return false;
}

void xtrace_arm_forget_literals(void)
{
	sweep.end = sweep.start;
	sweep.has_frame = false;
}

bool xtrace_arm_is_literal(unsigned long address)
{
	return is_inside(address) && test_bit(index_of(address), sweep.literals);
}

bool xtrace_arm_has_frame(void)
{
	return sweep.has_frame;
}
