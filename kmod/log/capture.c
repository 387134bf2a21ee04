// SPDX-License-Identifier: GPL-2.0
#include "log/capture.h"
#include "log/memory.h"
#include "ring/ring.h"

/* What is left of the last slot is cleared, since user space will see it. */
unsigned int xtrace_finish_record(struct xtrace_record *record, unsigned int kind,
				  unsigned int detail, u32 value, size_t size)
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
	length = xtrace_read_string((char *)(record + 1), address,
				    min_t(u32, bound, XTRACE_STRING_MAX));
	if (length < 0)
		return 0;
	if (length == XTRACE_STRING_MAX && bound > XTRACE_STRING_MAX)
		word |= XTRACE_STRING_CUT;
	return xtrace_finish_record(record, XTRACE_KIND_STRING, word, length, length);
}

/* Returns a bit for each word that could be read. */
static u32 read_words(u64 *words, unsigned long address, unsigned int count)
{
	unsigned long word;
	unsigned int i;
	u32 valid = 0;

	for (i = 0; i < count; i++, address += sizeof(word)) {
		if (address >= TASK_SIZE_MAX && xtrace_read_span(&word, address, sizeof(word)))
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
	slots = xtrace_finish_record(records, XTRACE_KIND_ARGS, capture.words, valid,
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
	slots = xtrace_finish_record(records, XTRACE_KIND_RESULT, count, valid,
				     count * sizeof(*words));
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

	if (size && !xtrace_read_span(records + 1, data, size))
		size = 0;
	return xtrace_finish_record(records, XTRACE_KIND_EVENT, size < whole ? XTRACE_STRING_CUT : 0,
				    size, size);
}
