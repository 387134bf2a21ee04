/* SPDX-License-Identifier: GPL-2.0 */
/* A site is an instruction that becomes a jump to a stub, which calls a trampoline. */
#ifndef XTRACE_ARCH_SITE_H
#define XTRACE_ARCH_SITE_H

#include <asm/text-patching.h>
#include <linux/types.h>

#define SITE_MAX_SIZE 6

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
	u32 stub;		/* its offset in the pool */
	u8 kind;
	u8 reg;			/* holds the target of a SITE_INDIRECT_TAIL */
	u8 original[SITE_MAX_SIZE];
};

/* Whether a branch to @address would land inside the five bytes that every jump takes. */
static inline bool site_covers(const struct site *site, unsigned long address)
{
	return address > site->address && address < site->address + JMP32_INSN_SIZE;
}

/* All under text_mutex. What is queued is in force after sites_commit(). */
void site_queue_patch(struct site *site);
void site_queue_restore(const struct site *site);
void sites_commit(void);
bool site_is_intact(const struct site *site);

/* Under kprobe_mutex. */
bool kprobe_at(unsigned long address);
bool kprobe_reaches(unsigned long address);
bool site_is_probed(const struct site *site);
bool kprobe_meets_a_site(unsigned long address);

#endif
