// SPDX-License-Identifier: GPL-2.0
/* What a register points to is taken on the word of user space, so no read here may do harm. */
#include "compat/kernel.h"
#include "arch/x86/cpu.h"
#include "recording/capture.h"
#include "ring/ring.h"

int capture_check(const struct xtrace_capture *capture, struct xtrace_reason *why)
{
	if (capture->words > XTRACE_MAX_WORDS || capture->result_words > XTRACE_MAX_WORDS)
		return refuse(why, -EINVAL, "%d words at most can be captured", XTRACE_MAX_WORDS);
	if (hweight32(capture->strings) > XTRACE_MAX_STRINGS)
		return refuse(why, -EINVAL, "%d strings at most can be captured",
			      XTRACE_MAX_STRINGS);
	if (capture->strings >> capture->words || capture->result_string > 1 ||
	    capture->length > (capture->strings ? capture->words : 0))
		return refuse(why, -EINVAL, "a capture has fields that make no sense");
	return 0;
}

/* Within one page. */
static bool read_memory(void *to, unsigned long address, size_t size)
{
	if (address < TASK_SIZE_MAX)
		return current->mm &&
		       !copy_from_user_nofault(to, (const void __user *)address, size);
	return is_plain_memory(address) && !copy_from_kernel_nofault(to, (void *)address, size);
}

/* The same, but a kernel string can end where its object does, and is not read beyond. */
static bool read_text(char *to, unsigned long address, size_t size)
{
	long copied;

	if (address < TASK_SIZE_MAX)
		return read_memory(to, address, size);
	if (!is_plain_memory(address))
		return false;

	/* It puts a NUL in place of the last byte that it has room for. */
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
 * Returns its length, @most if it goes on, or -EFAULT. A page at a time, because the one
 * behind its end need not be there.
 */
static long read_string(char *to, unsigned long address, size_t most)
{
	size_t length = 0, end = 0;

	while (length == end && end < most) {
		end += left_in_page(address + length, most - length);
		if (!read_text(to + length, address + length, end - length))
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
	return record_slots(record);
}

static unsigned int capture_string(struct xtrace_record *record, unsigned int word, u64 address,
				   u32 bound)
{
	long length;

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
	unsigned int i;
	u32 valid = 0;

	for (i = 0; i < count; i++, address += sizeof(*words)) {
		if (address >= TASK_SIZE_MAX && read_span(&words[i], address, sizeof(*words)))
			valid |= BIT(i);
		else
			words[i] = 0;
	}
	return valid;
}

/* @capture is a copy, but may be of one that was being replaced: hence the bounds. */
unsigned int capture_arguments(struct xtrace_record *records, struct xtrace_capture capture,
			       struct pt_regs *regs)
{
	unsigned int in_registers = min_t(unsigned int, capture.words, XTRACE_REGISTER_WORDS);
	unsigned int i, slots, nr_strings = 0;
	u64 *words = (u64 *)(records + 1);
	u32 valid = BIT(in_registers) - 1, bound = U32_MAX;

	if (!capture.words)
		return 0;
	for (i = 0; i < in_registers; i++)
		words[i] = regs_get_kernel_argument(regs, i);
	valid |= read_words(words + i, (unsigned long)regs_stack_arguments(regs), capture.words - i)
		 << i;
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

unsigned int capture_result(struct xtrace_record *records, struct xtrace_capture capture,
			    struct pt_regs *regs)
{
	unsigned int slots, count = RESULT_REGISTERS + capture.result_words;
	u64 *words = (u64 *)(records + 1);
	u32 valid = BIT(RESULT_REGISTERS) - 1;

	words[0] = regs_return_value(regs);
	words[1] = regs_second_result(regs);
	valid |= read_words(words + RESULT_REGISTERS, words[0], capture.result_words)
		 << RESULT_REGISTERS;
	slots = finish(records, XTRACE_KIND_RESULT, count, valid, count * sizeof(*words));
	if (capture.result_string && !IS_ERR_VALUE(words[0]))
		slots += capture_string(records + slots, 0, words[0], U32_MAX);
	return slots;
}

/* At the entry of xtrace_log_event(). */
unsigned int capture_event(struct xtrace_record *records, struct pt_regs *regs)
{
	unsigned long data = regs_get_kernel_argument(regs, 0);
	size_t whole = regs_get_kernel_argument(regs, 1);
	size_t size = min_t(size_t, whole, XTRACE_STRING_MAX);

	if (size && !read_span(records + 1, data, size))
		size = 0;
	return finish(records, XTRACE_KIND_EVENT, size < whole ? XTRACE_STRING_CUT : 0, size, size);
}
