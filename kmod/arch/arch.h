/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the module asks of an architecture. Kbuild chooses the folder that supplies it, and
 * puts that on the include path. docs/porting.md has the rules that the code must keep.
 */
#ifndef XTRACE_ARCH_ARCH_H
#define XTRACE_ARCH_ARCH_H

#include <linux/module.h>
#include <linux/ptrace.h>
#include <xtrace/device.h>

#include "arch/directory.h"
#include "arch/hooks.h"
#include "arch/lanes.h"
#include "arch/stubs.h"
#include "base/reason.h"
#include "compat/symbols.h"

/*
 * port.h defines struct arch_regs, struct arch_site, struct arch_hook, and:
 *
 *   ARCH_ARGUMENT_REGISTERS   how many arguments are passed in registers
 *   ARCH_RESULT_REGISTERS     how many registers a result can take
 *   ARCH_MAX_ENTRY_OFFSET     how far into a function its fentry site can lie
 *   ARCH_JUMP_SIZE            the bytes of a site that a jump to a stub overwrites
 *   ARCH_TRAPS                32 bits of instructions that trap, for unused stubs
 *   ARCH_XRAY_SLED_SIZE       the bytes of one of Clang's sleds
 *   ARCH_KNOWS_FRAMES         whether xtrace_arch_frame_at() tells a tail jump from a computed goto
 *   ARCH_DEFAULT_COUNTER      the enum xtrace_clock to use where the kernel trusts it
 *   ARCH_VECTORS(X)           the CPU's own interrupts that have NAME_entry and NAME_exit
 *                             tracepoints
 */
#include "port.h"

/* Set-up. The symbols have been resolved when xtrace_arch_init() is called. */

extern const struct private_symbol xtrace_arch_symbols[];

int xtrace_arch_init(void);
void xtrace_arch_exit(void);

#define overlaps_text(name, start, end) \
	((start) < kernel_address(__##name##_text_end) && (end) > kernel_address(__##name##_text_start))

/* Globs for name_is_among(): what return hooks run through, and what must not be hooked. */
extern const char *const xtrace_arch_tracer_functions[];
extern const char *const xtrace_arch_unhookable_functions[];

/* The function that begins to report a fault before oops_enter(), or 0. */
unsigned long xtrace_arch_fault_reporter(void);

/* Reading text. A NULL module stands for vmlinux. */

enum flow {
	FLOW_TRAP,	/* padding, or a kprobe */
	FLOW_RETURN,
	FLOW_JUMP,	/* to @target, perhaps on a condition */
	FLOW_REGISTER,	/* to where @reg points, through the thunk at @target if there is one */
	FLOW_MEMORY,	/* through a pointer in memory */
};

struct branch {
	enum flow flow;
	unsigned long address;
	unsigned long site;	/* where a jump to a stub can replace it, or 0 */
	unsigned long target;
	u8 reg;
};

enum frame {
	FRAME_UNKNOWN,	/* the code is dead, or was never analysed */
	FRAME_EMPTY,	/* the stack is as it was at the function's entry */
	FRAME_IN_USE,
};

/*
 * Decodes from *@address up to and including the next branch before @end, and moves *@address
 * past it. Returns 1 for a branch, 0 at @end, or -EILSEQ.
 */
int xtrace_arch_next_branch(unsigned long *address, unsigned long end, struct branch *branch);
enum frame xtrace_arch_frame_at(unsigned long address, const struct module *mod);
/* Returns an instruction from @address on that is not past the next empty frame, or @end. */
unsigned long xtrace_arch_skip_body(unsigned long address, unsigned long end,
				    const struct module *mod);
bool xtrace_arch_xray_sled_is_idle(unsigned long address);

/* Gives the address of each tail jump that the kernel may rewrite, and 0 after the last. */
unsigned long xtrace_arch_next_variable_tail(const struct module *mod, unsigned int *index);

/* Entries. Their sites are ftrace's, and an ops for each group has them call a trampoline. */

void xtrace_arch_prepare_entries(struct ftrace_ops *ops, unsigned int group);

/* Sites. A site is an instruction that becomes a jump to a stub, which calls a trampoline. */

enum site_kind {
	SITE_ENTRY,
	SITE_RETURN,
	SITE_TAIL,
	SITE_INDIRECT_TAIL,
};

struct site {
	unsigned long address;
	unsigned long resume;	/* where the stub goes on to; 0 to jump through @reg itself */
	u32 callee;		/* the id that a SITE_TAIL leads to */
	u8 kind;
	u8 reg;			/* holds the target of a SITE_INDIRECT_TAIL */
	struct arch_site arch;
};

/* What is queued is in force after xtrace_arch_commit_sites(). */
void xtrace_arch_queue_patch(struct site *site);
void xtrace_arch_queue_restore(const struct site *site);
void xtrace_arch_commit_sites(void);
bool xtrace_arch_site_is_intact(const struct site *site);

/* Whether a kprobe has a copy of the site, which it may run or write back. */
bool xtrace_arch_site_has_kprobe(const struct site *site);
/* Whether a kprobe before @address may have overwritten the instruction there. */
bool xtrace_arch_kprobe_reaches(unsigned long address);

/* Functions with an fentry site, which are called when a kprobe is made and when it goes. */
unsigned long xtrace_arch_kprobe_maker(void);
unsigned long xtrace_arch_kprobe_remover(void);
/* At the entry of the first: whether that kprobe could copy a jump to a stub. */
bool xtrace_arch_kprobe_meets_site(struct arch_regs *regs);

/* Stubs, from the pools of stubs.h. */
int xtrace_arch_create_stub(struct site *site, u32 id);
void xtrace_arch_retire_stub(const struct site *site);

/* Return hooks, which end the calls that sites cannot. */

/* It can outlive both its recording and its function, so it holds only their ids. */
struct hook {
	struct arch_hook arch;
	u64 start;		/* the time of the entry, if the probe has triggers */
	u32 recording;
	u32 function;
	u32 frame;
	u32 price;		/* of the whole call, if the quick path set it; else 0 */
	u8 lane;
	bool at_entry;		/* else it was set at a tail jump */
	bool under;		/* the task is watched until it returns */
};

/* A pool of @count hooks, or NULL. Those that are set when it is freed return to nobody. */
void *xtrace_arch_create_hooks(int count);
void xtrace_arch_free_hooks(void *pool);
/* Hooks the return of the call in @regs. NULL if the pool is empty. */
struct hook *xtrace_arch_set_hook(void *pool, struct arch_regs *regs);
/* Walks the hooks of @task, which is current or not running. @hook is NULL at first. */
struct hook *xtrace_arch_next_hook(struct task_struct *task, struct hook *hook);
/* False only if @task has none. It may be running on another CPU. */
bool xtrace_arch_may_have_hooks(struct task_struct *task);

/* The CPU's counter: every enum xtrace_clock but DEFAULT and MONO. */

/* The kernel's verdict on it, from worst to best. */
enum counter_trust {
	COUNTER_UNSTABLE,
	COUNTER_UNSYNCHRONIZED,	/* it may differ between CPUs */
	COUNTER_TRUSTED,
};

enum counter_trust xtrace_arch_counter_trust(void);
/* Refuses a clock that this CPU lacks a feature for, and names the feature. */
int xtrace_arch_check_counter(enum xtrace_clock clock, struct xtrace_reason *why);
u64 xtrace_arch_counter_hz(void);
/* MODE_COUNTER or MODE_ORDERED */
unsigned int xtrace_arch_counter_mode(enum xtrace_clock clock);

/* Whether a kernel address is mapped as RAM. Reading a device's registers has side effects. */
bool xtrace_arch_is_ram(unsigned long address);

/* Empty functions for calibration, patched for good as ID_DUMMY but for the last. */
void xtrace_dummy_return(void);
void xtrace_dummy_tail(void);
void xtrace_dummy_leaves(void);		/* by a tail jump to ID_UNKNOWN */
void xtrace_dummy_hooked(void);		/* only its entry */
void xtrace_dummy_untraced(void);
unsigned long xtrace_arch_dummy_entry(void (*dummy)(void));

/* What port_inline.h defines. Any context. */

static __always_inline u64 arch_read_counter(enum xtrace_clock clock);

/* It may fill in @room, and return that. */
static inline struct arch_regs *arch_ftrace_arguments(struct ftrace_regs *regs,
						      struct arch_regs *room);
/* These two are the same at both ends of a call. */
static inline unsigned long arch_stack_pointer(struct arch_regs *regs);
static inline u32 arch_frame(struct arch_regs *regs);
static inline unsigned long arch_argument(struct arch_regs *regs, unsigned int index);
static inline unsigned long arch_result(struct arch_regs *regs, unsigned int index);
/* The address of the first argument that found no register, at a function's entry. */
static inline unsigned long arch_stack_arguments(struct arch_regs *regs);
/* The id of the function that a TAIL event with this tag jumps to. */
static inline u32 arch_tail_callee(u32 tag, struct arch_regs *regs);

/* For a ring's positions, which a reader shares. */
static inline u64 arch_load_acquire_u64(const u64 *from);
static inline void arch_store_release_u64(u64 *to, u64 value);

#include "port_inline.h"
#include "arch/defaults.h"

/* The calls that a port makes to the rest of xtrace. */

/* log/log.c */
void xtrace_slow_path(u32 tag, struct arch_regs *regs);
void xtrace_hook_returned(struct hook *hook, struct arch_regs *regs);

/* log/dispatch.c, which makes the calls below for a port. Its arch_regs have @words. */
void xtrace_dispatch(u32 tag, struct arch_regs *regs);

/* log/lone.c, for JOINT_LONE and for a tail jump whose callee has another route */
void xtrace_lone_event(u32 tag, struct arch_regs *regs);

/* log/quick.c, with WRITING_BIAS added. @words are the argument or the result registers. */
void xtrace_values_entry(u32 tag, u32 frame, unsigned long lane, const unsigned long *words);
void xtrace_values_exit(u32 tag, u32 frame, unsigned long lane, const unsigned long *words);
void xtrace_values_tail(u32 tag, u32 frame, unsigned long lane, const unsigned long *words);
void xtrace_clocked_event(u32 tag, u32 frame, unsigned long lane, const unsigned long *words);

#endif
