// SPDX-License-Identifier: GPL-2.0
/*
 * Stubs. A return that popped pc pops lr instead.
 *
 *	return			entry		tail		indirect tail
 *
 *								mov ip, rN
 *	pop {..., lr}		push {lr}	push {lr}	push {lr}
 *	mov ip, #tag		bl entry	bl tail		bl indirect_tail
 *	b exit			b resume	b resume	bx rN
 *				.word tag	.word tag	.word tag
 *						.word callee
 */
#include <asm/cacheflush.h>

#include "arch/arm/internal.h"

struct emitter {
	unsigned long start, next;
	u32 *code;
};

static size_t size_of(const struct site *site)
{
	return site->kind == SITE_RETURN || site->kind == SITE_ENTRY ? STUB_GRANULE :
								       2 * STUB_GRANULE;
}

static struct emitter begin(unsigned long stub)
{
	return (struct emitter){ stub, stub, xtrace_stub_writable(stub) };
}

static void emit_word(struct emitter *out, u32 word)
{
	*out->code++ = word;
	out->next += INSN_SIZE;
}

static void emit(struct emitter *out, u32 insn)
{
	emit_word(out, COND_ALWAYS | (insn & ~INSN_COND));
}

static void emit_branch(struct emitter *out, u32 opcode, unsigned long target)
{
	emit(out, insn_branch(opcode, out->next, target));
}

static void emit_half(struct emitter *out, u32 opcode, u16 half)
{
	emit(out, opcode | FIELD_PREP(INSN_RN, half >> 12) | FIELD_PREP(INSN_RD, REG_IP) |
		  (half & INSN_IMM12));
}

/* P1: each CPU has yet to run an isb, before anything leads it here. */
static void finish(const struct emitter *out)
{
	flush_icache_range(out->start, out->next);
}

static void emit_return(struct emitter *out, u32 original, u32 tag)
{
	if (insn_is(original, POP))
		emit(out, (original & ~BIT(REG_PC)) | BIT(REG_LR));
	else if (insn_is(original, POP_ONE))
		emit(out, (original & ~INSN_RD) | FIELD_PREP(INSN_RD, REG_LR));
	emit_half(out, INSN_MOVW, lower_16_bits(tag));
	emit_half(out, INSN_MOVT, upper_16_bits(tag));
	emit_branch(out, INSN_B, (unsigned long)xtrace_exit);
}

static void emit_call(struct emitter *out, const struct site *site, void (*trampoline)(void),
		      u32 tag)
{
	emit(out, INSN_PUSH_LR);
	emit_branch(out, INSN_BL, (unsigned long)trampoline);
	if (site->resume)
		emit_branch(out, INSN_B, site->resume);
	else
		emit(out, INSN_BX | site->reg);
	emit_word(out, tag);
}

static void write_stub(const struct site *site, u32 id)
{
	struct emitter out = begin(stub_address(site));

	switch (site->kind) {
	case SITE_RETURN:
		emit_return(&out, insn_at(site->address), TAG(XTRACE_KIND_EXIT) | id);
		break;
	case SITE_ENTRY:
		emit_call(&out, site, xtrace_entry, TAG(XTRACE_KIND_ENTRY) | id);
		break;
	case SITE_TAIL:
		emit_call(&out, site, xtrace_tail, TAG(XTRACE_KIND_TAIL) | id);
		emit_word(&out, site->callee);
		break;
	case SITE_INDIRECT_TAIL:
		emit(&out, INSN_MOV | FIELD_PREP(INSN_RD, REG_IP) | site->reg);
		emit_call(&out, site, xtrace_indirect_tail, TAG(XTRACE_KIND_TAIL) | id);
		break;
	}
	finish(&out);
}

/* The trampolines lie within a page of each other, which an island's reach allows for. */
int xtrace_arch_create_stub(struct site *site, u32 id)
{
	unsigned long resume = site->resume ?: site->address, ours = (unsigned long)xtrace_exit;
	unsigned long stub = xtrace_island_take_stub(size_of(site), min3(site->address, resume, ours),
						     max3(site->address, resume, ours));

	if (!stub)
		return -ENOSPC;
	site->arch.stub = stub - site->address;
	write_stub(site, id);
	return 0;
}

void xtrace_arch_retire_stub(const struct site *site)
{
	xtrace_stub_retire(stub_address(site), size_of(site));
}

unsigned long __init xtrace_arm_create_veneer(void)
{
	unsigned long veneer = xtrace_island_take_stub(STUB_GRANULE, MODULES_VADDR,
						       kernel_address(_etext));
	struct emitter out;

	if (!veneer)
		return 0;
	out = begin(veneer);
	emit(&out, INSN_LOAD_PC);
	emit_word(&out, (unsigned long)xtrace_fentry);
	finish(&out);
	return veneer;
}
