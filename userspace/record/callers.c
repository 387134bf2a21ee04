// SPDX-License-Identifier: GPL-2.0
#include "record/callers.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "file/builder.h"
#include "symbols/catalog.h"

/* Further from any symbol than this, an address is in text that has none. */
#define LONGEST_FUNCTION (128 << 10)

/* Each one's name and address. */
static char *read_modules(void)
{
	FILE *file = fopen("/proc/modules", "re");
	char *list = xstrdup(""), *line = NULL, *longer;
	size_t size = 0;

	while (file && getline(&line, &size, file) > 0) {
		longer = xasprintf("%s%.*s%s", list, (int)strcspn(line, " "), line,
				   strstr(line, " 0x") ?: "");
		free(list);
		list = longer;
	}
	if (file)
		fclose(file);
	free(line);
	return list;
}

static int by_address(const void *one, const void *other)
{
	const struct kallsym *a = one, *b = other;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	/* The kernel lists a function's own name first. */
	return (a->name > b->name) - (a->name < b->name);
}

static void read_symbols(struct callers *callers)
{
	struct kallsyms *symbols = &callers->symbols;
	char *modules = read_modules();
	size_t count = 0;

	callers->are_fresh = true;
	if (callers->modules && !strcmp(callers->modules, modules)) {
		free(modules);
		return;
	}
	callers_close(callers);
	callers->modules = modules;
	kallsyms_read_proc(symbols);
	for (size_t i = 0; i < symbols->count; i++)
		if (strchr("tTwW", symbols->items[i].type) && symbols->items[i].address &&
		    !strchr(".$", *symbols->items[i].name) &&
		    !name_is_marker(symbols->items[i].name))
			symbols->items[count++] = symbols->items[i];
	symbols->count = count;
	if (count)
		qsort(symbols->items, count, sizeof(*symbols->items), by_address);
}

void callers_open(struct callers *callers)
{
	read_symbols(callers);
	if (!callers->symbols.count)
		die("--stack needs the addresses in /proc/kallsyms, which are hidden; try 'sysctl kernel.kptr_restrict=1'");
	callers->wanted = true;
}

/* A call can be the last of its function, so that it returns to the start of the next. */
static const struct kallsym *symbol_before(const struct kallsyms *symbols, uint64_t address)
{
	size_t low = 0, high = symbols->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->items[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low > 1 && symbols->items[low - 2].address == symbols->items[low - 1].address)
		low--;
	return low && address - symbols->items[low - 1].address < LONGEST_FUNCTION ?
		       &symbols->items[low - 1] :
		       NULL;
}

/* The kernel lists the text that it generates under these two modules. */
static bool is_trampoline(const struct kallsym *symbol)
{
	return strstr(symbol->name, "_trampoline") && symbol->module &&
	       (!strcmp(symbol->module, "bpf") || !strcmp(symbol->module, "__builtin__ftrace"));
}

static void name_address(struct callers *callers, uint64_t address, struct recording *recording)
{
	const struct kallsym *symbol;

	if (recording_caller(recording, address))
		return;
	if (!callers->are_fresh)
		read_symbols(callers);
	symbol = symbol_before(&callers->symbols, address);
	if (symbol && !is_trampoline(symbol))
		recording_add_caller(recording, address, symbol->name, symbol->module);
}

void callers_name(struct callers *callers, const struct xtrace_chunk *chunk,
		  struct recording *recording)
{
	const struct xtrace_record *record = chunk->records, *end = chunk_end(chunk);

	for (; record < end && payload_slots(record) < (size_t)(end - record);
	     record += 1 + payload_slots(record)) {
		if (record_kind(record) != XTRACE_KIND_STACK)
			continue;
		for (size_t i = record_detail(record);
		     i < MIN(record->value, 2 * payload_slots(record)); i++)
			name_address(callers, ((const uint64_t *)(record + 1))[i], recording);
	}
}

void callers_close(struct callers *callers)
{
	kallsyms_free(&callers->symbols);
	free(callers->modules);
}
