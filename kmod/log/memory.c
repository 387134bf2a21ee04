// SPDX-License-Identifier: GPL-2.0
#include "log/memory.h"

static bool is_ram(unsigned long address)
{
	return is_linear(address) || xtrace_arch_is_ram(address);
}

/* Within one page. */
static bool read_memory(void *to, unsigned long address, size_t size)
{
	if (!arch_can_fault())
		return false;
	if (address < TASK_SIZE_MAX)
		return current->mm &&
		       !copy_from_user_nofault(to, (const void __user *)address, size);
	return is_ram(address) && !copy_from_kernel_nofault(to, (void *)address, size);
}

/* The same, but a kernel string can end where its object does, and is not read beyond. */
static bool read_string_part(char *to, unsigned long address, size_t size)
{
	long copied;

	if (address < TASK_SIZE_MAX)
		return read_memory(to, address, size);
	if (!arch_can_fault() || !is_ram(address))
		return false;

	/* This overwrites the last of @size bytes with a NUL, so that byte is read again. */
	copied = kernel_call(strncpy_from_kernel_nofault)(to, (void *)address, size);
	return copied > 0 && (copied < size || read_memory(to + size - 1, address + size - 1, 1));
}

static size_t left_in_page(unsigned long address, size_t size)
{
	return min(size, PAGE_SIZE - offset_in_page(address));
}

bool xtrace_read_span(void *to, unsigned long address, size_t size)
{
	size_t first = left_in_page(address, size);

	return read_memory(to, address, first) &&
	       (first == size || read_memory(to + first, address + first, size - first));
}

/* It reads a page at a time, because the page after the string's end need not be mapped. */
long xtrace_read_string(char *to, unsigned long address, size_t most)
{
	size_t length = 0, end = 0;

	while (length == end && end < most) {
		end += left_in_page(address + length, most - length);
		if (!read_string_part(to + length, address + length, end - length))
			return -EFAULT;
		length = strnlen(to, end);
	}
	return length;
}
