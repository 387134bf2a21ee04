// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/sort.h>

#include "common/names.h"
#include "sled/symtab.h"

struct kernel_walk {
	struct symtab *symtab;
	const struct span *text;
	unsigned int ended;	/* how many symbols have been given their end */
};

/* The kernel's table has no sizes: a symbol ends where the next one begins. */
static void end_symbols(struct kernel_walk *walk, unsigned long address)
{
	struct symbol *symbols = walk->symtab->symbols;

	while (symbols && walk->ended < walk->symtab->count &&
	       symbols[walk->ended].text.start < address)
		symbols[walk->ended++].text.end = address;
}

/* Without an array, it only counts. */
static int add_kernel_symbol(KALLSYMS_CALLBACK(data, name, address))
{
	struct kernel_walk *walk = data;
	struct symtab *symtab = walk->symtab;

	if (address >= walk->text->end)
		return 1;
	if (address < walk->text->start)
		return 0;

	end_symbols(walk, address);
	if (name_is_marker(name))
		return 0;
	if (symtab->symbols)
		symtab->symbols[symtab->count] = (struct symbol){
			.name = memcpy(symtab->names + symtab->names_size, name, strlen(name) + 1),
			.text = { address, walk->text->end },
		};
	symtab->count++;
	symtab->names_size += strlen(name) + 1;
	return 0;
}

static int read_kernel(struct symtab *symtab, const struct span *text)
{
	struct kernel_walk walk = { .symtab = symtab, .text = text };

	kernel_call(kallsyms_on_each_symbol)(add_kernel_symbol, &walk);
	symtab->symbols = kvmalloc_array(symtab->count, sizeof(*symtab->symbols), GFP_KERNEL);
	symtab->names = kvmalloc(symtab->names_size, GFP_KERNEL);
	if (!symtab->symbols || !symtab->names)
		return -ENOMEM;

	symtab->count = 0;
	symtab->names_size = 0;
	kernel_call(kallsyms_on_each_symbol)(add_kernel_symbol, &walk);
	return 0;
}

/* Only a module that is coming has symbols for its init text. The caller is then its loader. */
static const struct mod_kallsyms *symbols_of(struct module *mod)
{
	if (mod->state != MODULE_STATE_COMING)
		return &mod->core_kallsyms;
	return rcu_dereference_protected(mod->kallsyms, true);
}

static unsigned int rank_of(const Elf_Sym *symbol, const char *name, unsigned int index)
{
	if (name_is_module_alias(name))
		return UINT_MAX;
	return ELF_ST_BIND(symbol->st_info) == STB_LOCAL ? index : index + INT_MAX;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->text.start != b->text.start)
		return a->text.start < b->text.start ? -1 : 1;
	return (a->rank > b->rank) - (a->rank < b->rank);
}

static int read_module(struct symtab *symtab, struct module *mod, const struct span *text)
{
	const struct mod_kallsyms *table = symbols_of(mod);
	unsigned int i;

	symtab->symbols = kvmalloc_array(table->num_symtab, sizeof(*symtab->symbols), GFP_KERNEL);
	if (!symtab->symbols)
		return -ENOMEM;

	for (i = 0; i < table->num_symtab; i++) {
		const Elf_Sym *symbol = &table->symtab[i];
		const char *name = table->strtab + symbol->st_name;
		unsigned long start = symbol->st_value;

		if (ELF_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
		    !symbol->st_size || !span_has(text, start) || name_is_marker(name))
			continue;
		symtab->symbols[symtab->count++] = (struct symbol){
			.name = name,
			.text = { start, start + min_t(u64, symbol->st_size, text->end - start) },
			.rank = rank_of(symbol, name, i),
		};
		symtab->names_size += strlen(name) + 1;
	}
	sort(symtab->symbols, symtab->count, sizeof(*symtab->symbols), compare_symbols, NULL);
	return 0;
}

/* @symtab is to be freed even if this fails. */
int xtrace_symtab_read(struct symtab *symtab, const struct object *object)
{
	*symtab = (struct symtab){};
	if (object->module)
		return read_module(symtab, object->module, &object->text);
	return read_kernel(symtab, &object->text);
}

void xtrace_symtab_free(struct symtab *symtab)
{
	kvfree(symtab->symbols);
	kvfree(symtab->names);
}

/* Returns 0 unless @mod itself defines @name. */
unsigned long xtrace_module_symbol(struct module *mod, const char *name)
{
	const struct mod_kallsyms *table = symbols_of(mod);
	unsigned int i;

	for (i = 0; i < table->num_symtab; i++)
		if (table->symtab[i].st_shndx != SHN_UNDEF &&
		    !strcmp(table->strtab + table->symtab[i].st_name, name))
			return table->symtab[i].st_value;
	return 0;
}
