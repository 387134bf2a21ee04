// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/kallsyms.h"

#include <bpf/bpf.h>
#include <string.h>

#include "base/memory.h"
#include "engine/bpf/failure.h"
#include "kallsyms.skel.h"
#include "symbols/catalog.h"

static void run_iterator(struct kallsyms *symbols)
{
	struct kallsyms_bpf *programs;

	bpf_keep_warnings();
	programs = kallsyms_bpf__open_and_load();
	if (!programs || kallsyms_bpf__attach(programs))
		bpf_die("load a BPF program");
	if (!kallsyms_read(symbols, bpf_iter_create(bpf_link__fd(programs->links.list_symbol))))
		bpf_die("list the kernel's symbols");
	kallsyms_bpf__destroy(programs);
}

static int by_address(const void *left, const void *right)
{
	const struct kallsym *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return a->name < b->name ? -1 : 1;
}

static bool is_generated(const struct kallsym *symbol)
{
	return !strcmp(symbol->module, "bpf") ||
	       !strncmp(symbol->module, "__builtin__", strlen("__builtin__"));
}

void kallsyms_read_text(struct kallsyms *symbols)
{
	size_t count = 0, core = 0;
	struct kallsym *items;

	run_iterator(symbols);
	items = symbols->items;
	for (size_t i = 0; i < symbols->count; i++) {
		core += !strcmp(items[i].module, CORE_MODULE);
		if (!is_generated(&items[i]))
			items[count++] = items[i];
	}
	symbols->count = count;
	if (!core)
		die("the kernel lists no symbols");

	/* The core's come first, and in order. Where modules lie above it, they can stay so. */
	qsort(items + core, count - core, sizeof(*items), by_address);
	if (core < count && items[core].address < items[core - 1].address)
		qsort(items, count, sizeof(*items), by_address);
}
