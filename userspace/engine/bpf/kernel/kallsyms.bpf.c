// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's text symbols, in the format of /proc/kallsyms. That file is slower, and under
 * kptr_restrict=2 it has no addresses, which tell the names of one function.
 */
#include "types.h"

char LICENSE[] SEC("license") = "GPL";

/* Only one reader runs, and its names are too long for the stack. */
static char name[512], module[64] = "\t[";
static char start[] = "0000000000000000 t ", end[] = "]\n";

#define IS_CALLED(text) !bpf_strncmp(name, sizeof(text), text)

/* Some linker scripts leave _etext outside the text's section. The others bound what plans read. */
static __always_inline bool is_wanted_data(struct kallsym_iter *symbol)
{
	return bpf_probe_read_kernel_str(name, 16, symbol->name) > 0 &&
	       (IS_CALLED("_etext") || IS_CALLED("high_memory") || IS_CALLED("vmemmap_base"));
}

SEC("iter/ksym")
int list_symbol(struct bpf_iter__ksym *context)
{
	struct seq_file *output = context->meta->seq;
	struct kallsym_iter *symbol = context->ksym;
	__u64 address;
	long name_size, module_size;
	char type;

	if (!symbol)
		return 0;
	type = symbol->type | ('a' - 'A');
	if (type != 't' && type != 'w' && !is_wanted_data(symbol))
		return 0;

	name_size = bpf_probe_read_kernel_str(name, sizeof(name), symbol->name);
	module_size = bpf_probe_read_kernel_str(module + 2, sizeof(module) - 2,
						symbol->module_name);
	if (name_size <= 1 || module_size <= 0)
		return 0;

	address = symbol->value;
	for (int i = 15; i >= 0; i--, address >>= 4)
		start[i] = (address & 15) + ((address & 15) < 10 ? '0' : 'a' - 10);
	bpf_seq_write(output, start, sizeof(start) - 1);
	bpf_seq_write(output, name, name_size - 1);
	if (module_size > 1) {
		bpf_seq_write(output, module, module_size + 1);
		bpf_seq_write(output, end, 1);
	}
	bpf_seq_write(output, end + 1, 1);
	return 0;
}
