// SPDX-License-Identifier: GPL-2.0
/*
 * Stubs, and the pool in the module's own text that they are written into.
 *
 *	entry		return		tail		indirect tail
 *
 *					mov $callee,%eax  mov %reg,%rax
 *	mov $tag,%r10d	mov $tag,%r10d	mov $tag,%r10d	  mov $tag,%r10d
 *	call entry	jmp exit	call tail	  call indirect_tail
 *							  mov %rax,%reg
 *	jmp resume			jmp resume	  jmp resume, or jmp *%reg
 */
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "arch/x86/internal.h"
#include "base/locks.h"

#define GRANULE		16
#define NR_GRANULES	(STUB_POOL_SIZE / GRANULE)
#define NR_POOL_PAGES	(STUB_POOL_SIZE / PAGE_SIZE)
#define HALF_LINE	32

#define REG_RAX		0
#define REG_R10		10

static DECLARE_BITMAP(taken, NR_GRANULES);
/* No site leads to these any more, but a task may still be inside. */
static DECLARE_BITMAP(retired, NR_GRANULES);
/* Retired before the grace period that is under way. */
static DECLARE_BITMAP(expiring, NR_GRANULES);
static unsigned int next_granule;

/* A writable mapping of the pool, which exists only while stubs are being written. */
static u8 *alias;

/* Under ITS, an indirect jump must lie in the upper half of a cache line. */
static unsigned int lead_of(const struct site *site)
{
	return site->kind == SITE_INDIRECT_TAIL && !site->resume ? HALF_LINE : 0;
}

static unsigned int granules_of(const struct site *site)
{
	return site->kind == SITE_RETURN ? 1 : 2 + lead_of(site) / GRANULE;
}

static void emit(u8 **code, u8 byte)
{
	*(*code)++ = byte;
}

static void emit_u32(u8 **code, u32 value)
{
	memcpy(*code, &value, sizeof(value));
	*code += sizeof(value);
}

static void emit_load(u8 **code, unsigned int reg, u32 value)
{
	if (reg >= 8)
		emit(code, 0x41);
	emit(code, 0xb8 + reg % 8);
	emit_u32(code, value);
}

static void emit_move(u8 **code, unsigned int to, unsigned int from)
{
	if (to == from)
		return;
	emit(code, 0x48 | from / 8 << 2 | to / 8);
	emit(code, 0x89);
	emit(code, 0xc0 | from % 8 << 3 | to % 8);
}

static void emit_branch(u8 **code, u8 opcode, void *target)
{
	u8 *next = (u8 *)xtrace_stubs + (*code - alias) + JMP32_INSN_SIZE;

	emit(code, opcode);
	emit_u32(code, (u8 *)target - next);
}

static void emit_jump_through(u8 **code, unsigned int reg)
{
	if (reg >= 8)
		emit(code, 0x41);
	emit(code, 0xff);
	emit(code, 0xe0 + reg % 8);
}

static void write_stub(const struct site *site, u32 id)
{
	u8 *code = alias + site->arch.stub;

	switch (site->kind) {
	case SITE_RETURN:
		emit_load(&code, REG_R10, TAG(XTRACE_KIND_EXIT) | id);
		emit_branch(&code, JMP32_INSN_OPCODE, xtrace_exit);
		return;
	case SITE_ENTRY:
		emit_load(&code, REG_R10, TAG(XTRACE_KIND_ENTRY) | id);
		emit_branch(&code, CALL_INSN_OPCODE, xtrace_entry);
		break;
	case SITE_TAIL:
		emit_load(&code, REG_RAX, site->callee);
		emit_load(&code, REG_R10, TAG(XTRACE_KIND_TAIL) | id);
		emit_branch(&code, CALL_INSN_OPCODE, xtrace_tail);
		break;
	case SITE_INDIRECT_TAIL:
		emit_move(&code, REG_RAX, site->reg);
		emit_load(&code, REG_R10, TAG(XTRACE_KIND_TAIL) | id);
		emit_branch(&code, CALL_INSN_OPCODE, xtrace_indirect_tail);
		emit_move(&code, site->reg, REG_RAX);
		break;
	}

	if (site->resume)
		emit_branch(&code, JMP32_INSN_OPCODE, (void *)site->resume);
	else
		emit_jump_through(&code, site->reg);
}

int xtrace_arch_create_stub(struct site *site, u32 id)
{
	unsigned int count = granules_of(site);
	unsigned long first;

	lockdep_assert_held(&xtrace_mutex);
	first = bitmap_find_next_zero_area(taken, NR_GRANULES, next_granule, count, count - 1);
	if (first >= NR_GRANULES)
		first = bitmap_find_next_zero_area(taken, NR_GRANULES, 0, count, count - 1);
	if (first >= NR_GRANULES)
		return -ENOSPC;

	bitmap_set(taken, first, count);
	next_granule = first + count;
	site->arch.stub = first * GRANULE + lead_of(site);

	/* Free granules hold int3, which also stops straight-line speculation behind a jump. */
	write_stub(site, id);
	return 0;
}

void xtrace_arch_retire_stub(const struct site *site)
{
	lockdep_assert_held(&xtrace_mutex);
	bitmap_set(retired, (site->arch.stub - lead_of(site)) / GRANULE, granules_of(site));
}

static int map_alias(void)
{
	struct page **pages;
	unsigned int i;

	pages = kmalloc_array(NR_POOL_PAGES, sizeof(*pages), GFP_KERNEL);
	if (!pages)
		return -ENOMEM;
	for (i = 0; i < NR_POOL_PAGES; i++)
		pages[i] = vmalloc_to_page((u8 *)xtrace_stubs + i * PAGE_SIZE);
	alias = vmap(pages, NR_POOL_PAGES, VM_MAP, PAGE_KERNEL);
	kfree(pages);
	return alias ? 0 : -ENOMEM;
}

static void unmap_alias(void)
{
	vunmap(alias);
	alias = NULL;
	/* vunmap() leaves the writable mapping in the TLBs until some later flush. */
	vm_unmap_aliases();
}

int xtrace_arch_open_stubs(void)
{
	lockdep_assert_held(&xtrace_mutex);
	return map_alias();
}

void xtrace_arch_close_stubs(void)
{
	lockdep_assert_held(&xtrace_mutex);
	unmap_alias();
}

bool xtrace_arch_stubs_are_retired(void)
{
	lockdep_assert_held(&xtrace_mutex);
	return !bitmap_empty(retired, NR_GRANULES);
}

void xtrace_arch_expire_stubs(void)
{
	lockdep_assert_held(&xtrace_mutex);
	bitmap_or(expiring, expiring, retired, NR_GRANULES);
	bitmap_zero(retired, NR_GRANULES);
}

/* If the pool cannot be mapped, the stubs stay in @expiring until the next call. */
void xtrace_arch_reclaim_stubs(void)
{
	unsigned int first, end;

	lockdep_assert_held(&xtrace_mutex);
	if (bitmap_empty(expiring, NR_GRANULES) || map_alias())
		return;
	for_each_set_bitrange(first, end, expiring, NR_GRANULES)
		memset(alias + first * GRANULE, INT3_INSN_OPCODE, (end - first) * GRANULE);
	unmap_alias();
	bitmap_andnot(taken, taken, expiring, NR_GRANULES);
	bitmap_zero(expiring, NR_GRANULES);
}

int __init xtrace_x86_stubs_init(void)
{
	int err = map_alias();

	if (err)
		return err;
	memset64((u64 *)alias, REPEAT_BYTE(INT3_INSN_OPCODE), STUB_POOL_SIZE / sizeof(u64));
	unmap_alias();
	return 0;
}
