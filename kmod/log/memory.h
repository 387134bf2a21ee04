/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads at addresses that user space has chosen, and that may be wrong or hostile. None of them
 * can fault, and they read only RAM. All but read_linear() are for a writer.
 */
#ifndef XTRACE_LOG_MEMORY_H
#define XTRACE_LOG_MEMORY_H

#include <linux/mm.h>
#include <linux/sizes.h>

#include "arch/arch.h"

bool xtrace_read_span(void *to, unsigned long address, size_t size);
/* Returns the string's length, @most if it is longer, or -EFAULT. */
long xtrace_read_string(char *to, unsigned long address, size_t most);

/* The linear map has only RAM, except that its first megabyte can have an old PC's devices. */
static __always_inline bool is_linear(unsigned long address)
{
	return address >= PAGE_OFFSET + SZ_1M && address <= (unsigned long)high_memory - sizeof(u64);
}

/* For @size 1, 2, 4 or 8. False says only that it takes xtrace_read_span(). */
static __always_inline bool read_linear(u64 *to, unsigned long address, unsigned int size)
{
	union {
		u8 byte;
		u16 half;
		u32 word;
	} part;

	if (!is_linear(address) || !arch_can_fault() || (address & (size - 1)))
		return false;
	if (size == sizeof(u64)) {
		__get_kernel_nofault(to, (u64 *)address, u64, failed);
	} else if (size == sizeof(u32)) {
		__get_kernel_nofault(&part.word, (u32 *)address, u32, failed);
		*to = part.word;
	} else if (size == sizeof(u16)) {
		__get_kernel_nofault(&part.half, (u16 *)address, u16, failed);
		*to = part.half;
	} else {
		__get_kernel_nofault(&part.byte, (u8 *)address, u8, failed);
		*to = part.byte;
	}
	return true;
failed:
	return false;
}

#endif
