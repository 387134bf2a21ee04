// SPDX-License-Identifier: GPL-2.0
/*
 * User space says which registers are pointers, and may be wrong or hostile. So every read here
 * is one that cannot fault, and reads only RAM.
 */
#include <linux/mm.h>

#include "log/capture.h"
#include "ring/ring.h"

/* Within one page. */
static bool read_memory(void *to, unsigned long address, size_t size)
{
	if (!arch_can_fault())
		return false;
	if (address < TASK_SIZE_MAX)
		return current->mm &&
		       !copy_from_user_nofault(to, (const void __user *)address, size);
	return xtrace_arch_is_ram(address) && !copy_from_kernel_nofault(to, (void *)address, size);
}

/* The same, but a kernel string can end where its object does, and is not read beyond. */
static bool read_string_part(char *to, unsigned long address, size_t size)
{
	long copied;

	if (address < TASK_SIZE_MAX)
		return read_memory(to, address, size);
	if (!arch_can_fault() || !xtrace_arch_is_ram(address))
		return false;

	/* This overwrites the last of @size bytes with a NUL, so that byte is read again. */
	copied = kernel_call(strncpy_from_kernel_nofault)(to, (void *)address, size);
	return copied > 0 && (copied < size || read_memory(to + size - 1, address + size - 1, 1));
}

static size_t left_in_page(unsigned long address, size_t size)
{
	return min(size, PAGE_SIZE - offset_in_page(address));
}

static bool read_span(void *to, unsigned long address, size_t size)
{
	size_t first = left_in_page(address, size);

	return read_memory(to, address, first) &&
	       (first == size || read_memory(to + first, address + first, size - first));
}

/*
 * Returns the string's length, @most if it is longer, or -EFAULT. It reads a page at a time,
 * because the page after the string's end need not be mapped.
 */
static long read_string(char *to, unsigned long address, size_t most)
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

/* What is left of the last slot is cleared, since user space will see it. */
static unsigned int finish(struct xtrace_record *record, unsigned int kind, unsigned int detail,
			   u32 value, size_t size)
{
	memset((char *)(record + 1) + size, 0, round_up(size, XTRACE_SLOT_SIZE) - size);
	record->tag = sized_tag(kind, detail, size);
	record->value = value;
	return 1 + payload_slots(record);
}

static unsigned int capture_string(struct xtrace_record *record, unsigned int word, u64 address,
				   u32 bound)
{
	long length;

	address = arch_plain_address(address);
	if (address < PAGE_SIZE)
		return 0;
	length = read_string((char *)(record + 1), address, min_t(u32, bound, XTRACE_STRING_MAX));
	if (length < 0)
		return 0;
	if (length == XTRACE_STRING_MAX && bound > XTRACE_STRING_MAX)
		word |= XTRACE_STRING_CUT;
	return finish(record, XTRACE_KIND_STRING, word, length, length);
}

/* Returns a bit for each word that could be read. */
static u32 read_words(u64 *words, unsigned long address, unsigned int count)
{
	unsigned long word;
	unsigned int i;
	u32 valid = 0;

	for (i = 0; i < count; i++, address += sizeof(word)) {
		if (address >= TASK_SIZE_MAX && read_span(&word, address, sizeof(word)))
			valid |= BIT(i);
		else
			word = 0;
		words[i] = word;
	}
	return valid;
}

/* @capture may be a torn copy of one that was being replaced, so no field is trusted. */
unsigned int xtrace_capture_arguments(struct xtrace_record *records, struct xtrace_capture capture,
				      struct arch_regs *regs)
{
	unsigned int in_registers = min_t(unsigned int, capture.words, ARCH_ARGUMENT_REGISTERS);
	unsigned int i, slots, nr_strings = 0;
	u64 *words = (u64 *)(records + 1);
	u32 valid = BIT(in_registers) - 1, bound = U32_MAX;

	if (!capture.words)
		return 0;
	for (i = 0; i < in_registers; i++)
		words[i] = arch_argument(regs, i);
	valid |= read_words(words + i, arch_stack_arguments(regs), capture.words - i) << i;
	slots = finish(records, XTRACE_KIND_ARGS, capture.words, valid,
		       capture.words * sizeof(*words));

	/* A word that could not be read is 0. */
	if (capture.length)
		bound = capture.length <= capture.words ? words[capture.length - 1] : 0;
	for (valid &= capture.strings; valid && nr_strings++ < XTRACE_MAX_STRINGS;
	     valid &= valid - 1) {
		slots += capture_string(records + slots, __ffs(valid), words[__ffs(valid)], bound);
		bound = U32_MAX;
	}
	return slots;
}

unsigned int xtrace_capture_result(struct xtrace_record *records, struct xtrace_capture capture,
				   struct arch_regs *regs)
{
	unsigned int i, slots, count = ARCH_RESULT_REGISTERS + capture.result_words;
	u64 *words = (u64 *)(records + 1);
	u32 valid = BIT(ARCH_RESULT_REGISTERS) - 1;

	for (i = 0; i < ARCH_RESULT_REGISTERS; i++)
		words[i] = arch_result(regs, i);
	valid |= read_words(words + ARCH_RESULT_REGISTERS, words[0], capture.result_words)
		 << ARCH_RESULT_REGISTERS;
	slots = finish(records, XTRACE_KIND_RESULT, count, valid, count * sizeof(*words));
	if (capture.result_string && !IS_ERR_VALUE(arch_result(regs, 0)))
		slots += capture_string(records + slots, 0, words[0], U32_MAX);
	return slots;
}

/* At the entry of xtrace_log_event(). */
unsigned int xtrace_capture_event(struct xtrace_record *records, struct arch_regs *regs)
{
	unsigned long data = arch_argument(regs, 0);
	size_t whole = arch_argument(regs, 1);
	size_t size = min_t(size_t, whole, XTRACE_STRING_MAX);

	if (size && !read_span(records + 1, data, size))
		size = 0;
	return finish(records, XTRACE_KIND_EVENT, size < whole ? XTRACE_STRING_CUT : 0, size, size);
}
