// SPDX-License-Identifier: GPL-2.0
/*
 * Stubs. The trampolines are out of a branch's range, but adrp reaches them.
 *
 *	return			entry			tail
 *
 *				mov x9, x30		mov x9, x30
 *							mov w15, #callee
 *	mov w10, #tag		mov w10, #tag		mov w10, #tag
 *	adrp x16, exit		adr_l x16, entry	adr_l x16, tail
 *	br x16			blr x16			blr x16
 *				b resume		b resume
 */
#include <asm/cacheflush.h>

#include "arch/arm64/internal.h"

#define REG_TAG		10
#define REG_CALLEE	15

struct emitter {
	unsigned long start, next;
	u32 *code;
};

static size_t size_of(const struct site *site)
{
	if (site->kind == SITE_RETURN)
		return STUB_GRANULE;
	return site->kind == SITE_ENTRY ? 2 * STUB_GRANULE : 4 * STUB_GRANULE;
}

static struct emitter begin(unsigned long stub)
{
	return (struct emitter){ stub, stub, xtrace_stub_writable(stub) };
}

static void emit(struct emitter *out, u32 insn)
{
	*out->code++ = insn;
	out->next += AARCH64_INSN_SIZE;
}

static void emit_load(struct emitter *out, unsigned int reg, u32 value)
{
	emit(out, insn_movz_w(reg, lower_16_bits(value)));
	emit(out, insn_movk_w(reg, upper_16_bits(value)));
}

/* The two trampolines that most calls run begin a page, and so need no add. */
static void emit_far_branch(struct emitter *out, u32 branch, void (*trampoline)(void))
{
	unsigned long target = (unsigned long)trampoline;

	emit(out, insn_adrp_x16(out->next, target));
	if (target % SZ_4K)
		emit(out, insn_add_x16(target % SZ_4K));
	emit(out, branch);
}

/* P1: each CPU has yet to run an isb, before anything leads it here. */
static void finish(const struct emitter *out)
{
	caches_clean_inval_pou(out->start, out->next);
}

static void write_stub(const struct site *site, u32 id)
{
	struct emitter out = begin(stub_address(site));

	if (site->kind == SITE_RETURN) {
		emit_load(&out, REG_TAG, TAG(XTRACE_KIND_EXIT) | id);
		emit_far_branch(&out, INSN_BR_X16, xtrace_exit);
	} else if (site->kind == SITE_ENTRY) {
		emit(&out, INSN_MOV_X9_LR);
		emit_load(&out, REG_TAG, TAG(XTRACE_KIND_ENTRY) | id);
		emit_far_branch(&out, INSN_BLR_X16, xtrace_entry);
		emit(&out, insn_b(out.next, site->resume));
	} else {
		emit(&out, INSN_MOV_X9_LR);
		emit_load(&out, REG_CALLEE, site->callee);
		emit_load(&out, REG_TAG, TAG(XTRACE_KIND_TAIL) | id);
		emit_far_branch(&out, INSN_BLR_X16, xtrace_tail);
		emit(&out, insn_b(out.next, site->resume));
	}
	finish(&out);
}

int xtrace_arch_create_stub(struct site *site, u32 id)
{
	unsigned long other = site->kind == SITE_RETURN ? site->address : site->resume;
	unsigned long stub = xtrace_island_take_stub(size_of(site), min(site->address, other),
						     max(site->address, other));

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

unsigned long __init xtrace_arm64_create_veneer(void)
{
	unsigned long veneer = xtrace_island_take_stub(STUB_GRANULE, kernel_address(_stext),
						       kernel_address(_etext));
	struct emitter out;

	if (!veneer)
		return 0;
	out = begin(veneer);
	emit_far_branch(&out, INSN_BR_X16, xtrace_fentry);
	finish(&out);
	return veneer;
}
