// SPDX-License-Identifier: GPL-2.0
/*
 * Stubs. Their one pool is in the module's own text.
 *
 *	entry		return		tail		indirect tail
 *
 *					mov $callee,%eax  mov %reg,%rax
 *	mov $tag,%r10d	mov $tag,%r10d	mov $tag,%r10d	  mov $tag,%r10d
 *	call entry	jmp exit	call tail	  call indirect_tail
 *							  mov %rax,%reg
 *	jmp resume			jmp resume	  jmp resume, or jmp *%reg
 */
#include "arch/x86/internal.h"

#define HALF_LINE	32

#define REG_RAX		0
#define REG_R10		10

struct emitter {
	unsigned long next;
	u8 *code;
};

/* Under ITS, an indirect jump must lie in the upper half of a cache line. */
static unsigned int lead_of(const struct site *site)
{
	return site->kind == SITE_INDIRECT_TAIL && !site->resume ? HALF_LINE : 0;
}

static size_t size_of(const struct site *site)
{
	return site->kind == SITE_RETURN ? STUB_GRANULE : 2 * STUB_GRANULE + lead_of(site);
}

static void emit(struct emitter *out, u8 byte)
{
	*out->code++ = byte;
	out->next++;
}

static void emit_u32(struct emitter *out, u32 value)
{
	memcpy(out->code, &value, sizeof(value));
	out->code += sizeof(value);
	out->next += sizeof(value);
}

static void emit_load(struct emitter *out, unsigned int reg, u32 value)
{
	if (reg >= 8)
		emit(out, 0x41);
	emit(out, 0xb8 + reg % 8);
	emit_u32(out, value);
}

static void emit_move(struct emitter *out, unsigned int to, unsigned int from)
{
	if (to == from)
		return;
	emit(out, 0x48 | from / 8 << 2 | to / 8);
	emit(out, 0x89);
	emit(out, 0xc0 | from % 8 << 3 | to % 8);
}

static void emit_branch(struct emitter *out, u8 opcode, void *target)
{
	emit(out, opcode);
	emit_u32(out, (unsigned long)target - (out->next + sizeof(u32)));
}

static void emit_jump_through(struct emitter *out, unsigned int reg)
{
	if (reg >= 8)
		emit(out, 0x41);
	emit(out, 0xff);
	emit(out, 0xe0 + reg % 8);
}

static void write_stub(const struct site *site, u32 id)
{
	struct emitter out = { stub_address(site), xtrace_stub_writable(stub_address(site)) };

	switch (site->kind) {
	case SITE_RETURN:
		emit_load(&out, REG_R10, TAG(XTRACE_KIND_EXIT) | id);
		emit_branch(&out, JMP32_INSN_OPCODE, xtrace_exit);
		return;
	case SITE_ENTRY:
		emit_load(&out, REG_R10, TAG(XTRACE_KIND_ENTRY) | id);
		emit_branch(&out, CALL_INSN_OPCODE, xtrace_entry);
		break;
	case SITE_TAIL:
		emit_load(&out, REG_RAX, site->callee);
		emit_load(&out, REG_R10, TAG(XTRACE_KIND_TAIL) | id);
		emit_branch(&out, CALL_INSN_OPCODE, xtrace_tail);
		break;
	case SITE_INDIRECT_TAIL:
		emit_move(&out, REG_RAX, site->reg);
		emit_load(&out, REG_R10, TAG(XTRACE_KIND_TAIL) | id);
		emit_branch(&out, CALL_INSN_OPCODE, xtrace_indirect_tail);
		emit_move(&out, site->reg, REG_RAX);
		break;
	}

	if (site->resume)
		emit_branch(&out, JMP32_INSN_OPCODE, (void *)site->resume);
	else
		emit_jump_through(&out, site->reg);
}

int xtrace_arch_create_stub(struct site *site, u32 id)
{
	unsigned long stub = xtrace_stub_take(size_of(site), 0, ULONG_MAX);

	if (!stub)
		return -ENOSPC;
	site->arch.stub = stub + lead_of(site) - (unsigned long)xtrace_stubs;

	/* Free granules hold int3, which also stops straight-line speculation behind a jump. */
	write_stub(site, id);
	return 0;
}

void xtrace_arch_retire_stub(const struct site *site)
{
	xtrace_stub_retire(stub_address(site) - lead_of(site), size_of(site));
}
