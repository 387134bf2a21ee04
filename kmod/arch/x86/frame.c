// SPDX-License-Identifier: GPL-2.0
/* What the stack holds at each address, by the ORC tables that objtool has made. */
#include <asm/orc_types.h>

#include "arch/x86/internal.h"

#ifdef CONFIG_UNWINDER_ORC

/*
 * An ORC row normally begins at an instruction. One that describes an alternative which is not
 * applied may begin in the middle of one. Such rows lie closer together than this, so decoding
 * never resumes at a row unless it has skipped this many bytes.
 */
#define MIN_BODY 32

/* start_of() follows an int as a relative pointer. */
static_assert(__same_type(((struct module *)0)->arch.orc_unwind_ip, int *));

struct orc_table {
	const struct orc_entry *rows;
	const int *starts;
	size_t count;
};

static struct orc_table table_of(const struct module *mod)
{
	const int *starts = kernel_object(__start_orc_unwind_ip);

	if (mod)
		return (struct orc_table){
			mod->arch.orc_unwind, mod->arch.orc_unwind_ip, mod->arch.num_orcs
		};
	return (struct orc_table){
		kernel_object(__start_orc_unwind), starts,
		(const int *)kernel_object(__stop_orc_unwind_ip) - starts
	};
}

static unsigned long start_of(const struct orc_table *table, size_t row)
{
	return (unsigned long)offset_to_ptr(&table->starts[row]);
}

static size_t first_row_after(const struct orc_table *table, unsigned long address)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (start_of(table, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static enum frame frame_of(const struct orc_entry *row)
{
	if (row->sp_reg == ORC_REG_UNDEFINED)
		return FRAME_UNKNOWN;
	if (row->sp_reg == ORC_REG_SP && row->sp_offset == sizeof(long))
		return FRAME_EMPTY;
	return FRAME_IN_USE;
}

enum frame xtrace_arch_frame_at(unsigned long address, const struct module *mod)
{
	struct orc_table table = table_of(mod);
	size_t next = first_row_after(&table, address);

	return next ? frame_of(&table.rows[next - 1]) : FRAME_UNKNOWN;
}

unsigned long xtrace_arch_skip_body(unsigned long address, unsigned long end,
				    const struct module *mod)
{
	struct orc_table table = table_of(mod);
	size_t row = first_row_after(&table, address);

	if (row && frame_of(&table.rows[row - 1]) == FRAME_EMPTY)
		return address;
	for (; row < table.count && start_of(&table, row) < end; row++) {
		unsigned long start = start_of(&table, row);

		if (frame_of(&table.rows[row]) == FRAME_EMPTY)
			return start - address < MIN_BODY ? address : start;
	}
	return end;
}

#else

enum frame xtrace_arch_frame_at(unsigned long address, const struct module *mod)
{
	return FRAME_EMPTY;
}

unsigned long xtrace_arch_skip_body(unsigned long address, unsigned long end,
				    const struct module *mod)
{
	return address;
}

#endif
