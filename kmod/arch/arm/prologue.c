// SPDX-License-Identifier: GPL-2.0
/* What a function has done to the stack by its fentry site. trampoline.h says where that is kept. */
#include "arch/arm/internal.h"

#define SET_FP		0x0ffff000, 0x028db000	/* add fp, sp, #N */

static_assert(BIT(ENTRY_ID_BITS) == NR_IDS);

struct prologue {
	unsigned int depth, link;	/* in words */
	bool saves_fp, sets_fp;
};

/* As it is without a kprobe. */
static u32 original_insn(unsigned long address)
{
	u32 insn = insn_at(address);
	struct kprobe *kprobe;

	if (!insn_is(insn, UNDEFINED) && !insn_is(insn, B))
		return insn;
	rcu_read_lock();
	kprobe = kernel_call(get_kprobe)((void *)address);
	if (kprobe)
		insn = kprobe->opcode;
	rcu_read_unlock();
	return insn;
}

static void push(struct prologue *prologue, u32 list)
{
	if ((list & BIT(REG_LR)) && !prologue->link) {
		prologue->link = prologue->depth + 1;
		prologue->saves_fp = (list & (BIT(REG_FP) | BIT(REG_IP))) == BIT(REG_FP);
	}
	prologue->depth += hweight16(list);
}

/* None of these changes an argument. */
static bool follow(struct prologue *prologue, u32 insn)
{
	if ((insn & INSN_COND) != COND_ALWAYS)
		return false;
	if (insn_is(insn, PUSH) && !(insn & BIT(REG_PC)))
		push(prologue, insn & INSN_LIST);
	else if (insn_is(insn, PUSH_ONE))
		push(prologue, BIT(FIELD_GET(INSN_RD, insn)));
	else if (insn_is(insn, SUB_SP))
		prologue->depth += insn_constant(insn) / sizeof(long);
	else if (insn_is(insn, SET_FP) && prologue->saves_fp)
		prologue->sets_fp = true;
	else
		return false;
	return true;
}

/* Adds to *@word. Returns false if anything else comes before the site and its push {lr}. */
static bool read_prologue(unsigned long start, unsigned long site, u32 *word)
{
	unsigned long address, end = site - INSN_SIZE;
	struct prologue prologue = {};

	if (site == start || site - start > ARCH_MAX_ENTRY_OFFSET ||
	    original_insn(end) != (COND_ALWAYS | INSN_PUSH_LR))
		return false;
	for (address = start; address < end; address += INSN_SIZE)
		if (!follow(&prologue, original_insn(address)))
			return false;
	if (prologue.depth > FIELD_MAX(ENTRY_DEPTH) || prologue.link > FIELD_MAX(ENTRY_LINK))
		return false;

	*word |= FIELD_PREP(ENTRY_DEPTH, prologue.depth) | FIELD_PREP(ENTRY_LINK, prologue.link) |
		 FIELD_PREP(ENTRY_FP, prologue.sets_fp);
	return true;
}

bool xtrace_arm_is_entry(unsigned long start, unsigned long site)
{
	u32 ignored = 0;

	return read_prologue(start, site, &ignored);
}

/* The directory's key lies one instruction behind what it is given. */
int xtrace_arm_add_entry(unsigned long start, unsigned long site, u32 id)
{
	u32 word = id;

	if (!read_prologue(start, site, &word))
		return -EILSEQ;
	return xtrace_directory_add(site, word) ?: xtrace_directory_add(start - INSN_SIZE, id);
}

void xtrace_arm_remove_entry(unsigned long start, unsigned long site)
{
	xtrace_directory_remove(site);
	xtrace_directory_remove(start - INSN_SIZE);
}
