/* SPDX-License-Identifier: GPL-2.0 */
/* What few ports need to change. One that does defines the name as a macro too. */
#ifndef XTRACE_ARCH_DEFAULTS_H
#define XTRACE_ARCH_DEFAULTS_H

/* How many entry trampolines it takes to be in range of all sites, and which a module's use. */
#ifndef ARCH_ENTRY_GROUPS
#define ARCH_ENTRY_GROUPS 1
#define arch_entry_group(mod) 0
#endif

/* What an ftrace_ops needs to be given the arguments. */
#ifndef ARCH_FTRACE_FLAGS
#define ARCH_FTRACE_FLAGS 0
#endif

/* Whether a site covers just one instruction, so that no branch can lead into it. */
#ifndef ARCH_FIXED_WIDTH
#define ARCH_FIXED_WIDTH false
#endif

/* Whether a file's alternatives or fixups lie behind its last function, with no symbol. */
#ifndef ARCH_CODE_TRAILS
#define ARCH_CODE_TRAILS false
#endif

/* Whether the frame is empty at an XRay exit sled. If not, the branch behind it is the site. */
#ifndef ARCH_SLEDS_END_FRAMES
#define ARCH_SLEDS_END_FRAMES true
#endif

/* Why the function from @start to @end must not be patched, beyond FORBIDDEN_TEXTS; or NULL. */
#ifndef arch_refusal
static inline const char *arch_refusal(unsigned long start, unsigned long end)
{
	return NULL;
}
#endif

/* Whether an fentry site is that of the function at @start, and its place in the directory. */
#ifndef arch_is_entry
static inline bool arch_is_entry(unsigned long start, unsigned long site)
{
	return site - start <= ARCH_MAX_ENTRY_OFFSET;
}

static inline int arch_add_entry(unsigned long start, unsigned long site, u32 id)
{
	return xtrace_directory_add(site, id);
}

static inline void arch_remove_entry(unsigned long start, unsigned long site)
{
	xtrace_directory_remove(site);
}
#endif

/* Around the calls of xtrace_arch_next_branch() for one function. False if it cannot be read. */
#ifndef arch_begin_sweep
static inline bool arch_begin_sweep(unsigned long start, unsigned long end)
{
	return true;
}

static inline void arch_end_sweep(void)
{
}
#endif

/* Whether the present context can recover from a fault. */
#ifndef arch_can_fault
static inline bool arch_can_fault(void)
{
	return true;
}
#endif

/* Whether a return can be hooked in the present context. */
#ifndef arch_can_hook
static inline bool arch_can_hook(void)
{
	return true;
}
#endif

/* Whether the unwinder may call the function @name while it holds a lock. */
#ifndef arch_holds_unwinder
#define arch_holds_unwinder(name) false
#endif

/* A pointer without the bits that the MMU ignores. */
#ifndef arch_plain_address
#define arch_plain_address(address) (address)
#endif

#endif
