/* SPDX-License-Identifier: GPL-2.0 */
/* The inline functions that arch/arch.h declares. */
#ifndef XTRACE_ARCH_ARM_PORT_INLINE_H
#define XTRACE_ARCH_ARM_PORT_INLINE_H

#include <linux/bitfield.h>
#include <asm/arch_timer.h>

extern bool xtrace_counter_is_physical;

static __always_inline u64 arch_read_counter(enum xtrace_clock clock)
{
	return xtrace_counter_is_physical ? __arch_counter_get_cntpct() : __arch_counter_get_cntvct();
}

#define arch_refusal xtrace_arm_refusal
const char *xtrace_arm_refusal(unsigned long start, unsigned long end);

#define arch_is_entry xtrace_arm_is_entry
#define arch_add_entry xtrace_arm_add_entry
#define arch_remove_entry xtrace_arm_remove_entry
bool xtrace_arm_is_entry(unsigned long start, unsigned long site);
int xtrace_arm_add_entry(unsigned long start, unsigned long site, u32 id);
void xtrace_arm_remove_entry(unsigned long start, unsigned long site);

#define arch_begin_sweep xtrace_arm_find_literals
#define arch_end_sweep xtrace_arm_forget_literals
bool xtrace_arm_find_literals(unsigned long start, unsigned long end);
void xtrace_arm_forget_literals(void);

#define arch_holds_unwinder arch_holds_unwinder
static inline bool arch_holds_unwinder(const char *name)
{
	return strstr(name, "spin_unlock") || strstr(name, "search_index") ||
	       strstarts(name, "__list_") || strstarts(name, "preempt_count_");
}

/* See trampoline.h. It is 0 unless @pc lies behind an fentry site. */
static inline u32 prologue_before(unsigned long pc)
{
	return xtrace_directory_word(pc - MCOUNT_INSN_SIZE) & ~(NR_IDS - 1);
}

static inline struct arch_regs *arch_ftrace_arguments(struct ftrace_regs *regs,
						      struct arch_regs *room)
{
	struct pt_regs *saved = ftrace_get_regs(regs);

	room->sp = saved->ARM_sp + sizeof(long) * FIELD_GET(ENTRY_DEPTH,
							    prologue_before(saved->ARM_pc));
	room->words = saved->uregs;
	room->pc = saved->ARM_pc;
	room->fp = saved->ARM_fp;
	room->lr = &saved->ARM_lr;
	return room;
}

static inline unsigned long arch_stack_pointer(struct arch_regs *regs)
{
	return regs->sp;
}

static inline u32 arch_frame(struct arch_regs *regs)
{
	return regs->sp - FRAME_BIAS;
}

static inline unsigned long arch_argument(struct arch_regs *regs, unsigned int index)
{
	return regs->words[index];
}

static inline unsigned long arch_result(struct arch_regs *regs, unsigned int index)
{
	return regs->words[index];
}

static inline unsigned long arch_stack_arguments(struct arch_regs *regs)
{
	return regs->sp;
}

static inline u32 arch_tail_callee(u32 tag, struct arch_regs *regs)
{
	return regs->callee % NR_IDS;
}

/* Only the exclusive accesses of 64 bits are atomic on every CPU. */
static inline u64 arch_load_acquire_u64(const u64 *from)
{
	u64 value = atomic64_read((const atomic64_t *)from);

	/* The caller says what this pairs with. */
	smp_mb();
	return value;
}

static inline void arch_store_release_u64(u64 *to, u64 value)
{
	/* The caller says what this pairs with. */
	smp_mb();
	atomic64_set((atomic64_t *)to, value);
}

#endif
