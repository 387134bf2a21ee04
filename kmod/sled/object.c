// SPDX-License-Identifier: GPL-2.0
/* Makes functions of an object's symbols, and finds out what each has for sleds. */
#include <linux/bsearch.h>
#include <linux/jhash.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "common/names.h"
#include "compat/module.h"
#include "sled/lookup.h"
#include "sled/object.h"
#include "sled/refusal.h"
#include "sled/symtab.h"
#include "sled/xray.h"

static bool is_alias(const struct symtab *symtab, unsigned int i)
{
	return i && symtab->symbols[i].text.start == symtab->symbols[i - 1].text.start;
}

static void add_cold_part(struct object *object, const struct symtab *symtab, unsigned int i)
{
	struct cold_part *cold = &object->cold_parts[object->nr_cold_parts++];
	const struct symbol *symbol = &symtab->symbols[i];

	cold->text = symbol->text;
	cold->parent_hash = jhash(symbol->name, name_cold_parent_length(symbol->name), 0);

	/* If two share an address, one of them is empty, and kallsyms does not say which. */
	if (is_alias(symtab, i) || (i + 1 < symtab->count && is_alias(symtab, i + 1))) {
		cold->text.end = cold->text.start;
		cold->parents++;
	}
}

/* Returns where the next name goes. */
static char *add_function(struct object *object, const struct symbol *symbol, char *name)
{
	size_t size = strlen(symbol->name) + 1;
	struct function *last = NULL;

	if (object->nr_functions)
		last = &object->functions[object->nr_functions - 1];
	if (!last || last->text.start != symbol->text.start) {
		if (last)
			last->text.end = min(last->text.end, symbol->text.start);
		last = &object->functions[object->nr_functions++];
		last->text = symbol->text;
		last->object = object;
		last->tracee.names = name;
	}
	if (last->nr_names == U8_MAX)
		return name;
	last->nr_names++;
	return memcpy(name, symbol->name, size) + size;
}

static int add_symbols(struct object *object, const struct symtab *symtab)
{
	unsigned int i, nr_cold = 0;
	char *name;

	for (i = 0; i < symtab->count; i++)
		nr_cold += !!name_cold_parent_length(symtab->symbols[i].name);

	object->functions = kvcalloc(symtab->count - nr_cold, sizeof(struct function), GFP_KERNEL);
	object->cold_parts = kvcalloc(nr_cold, sizeof(struct cold_part), GFP_KERNEL);
	object->names = kvmalloc(symtab->names_size, GFP_KERNEL);
	if (!object->functions || !object->cold_parts || !object->names)
		return -ENOMEM;

	for (i = 0, name = object->names; i < symtab->count; i++) {
		if (name_cold_parent_length(symtab->symbols[i].name))
			add_cold_part(object, symtab, i);
		else
			name = add_function(object, &symtab->symbols[i], name);
	}
	return 0;
}

static int compare_parents(const void *left, const void *right)
{
	const struct cold_part *const *a = left, *const *b = right;

	return ((*a)->parent_hash > (*b)->parent_hash) - ((*a)->parent_hash < (*b)->parent_hash);
}

/* By name, because the only way into a cold part can be a static branch that is off. */
static int link_cold_parts(struct object *object)
{
	unsigned int i, count = object->nr_cold_parts;
	struct cold_part **sorted, **found, wanted, *key = &wanted;
	struct function *function;
	const char *name;

	sorted = kvmalloc_array(count, sizeof(*sorted), GFP_KERNEL);
	if (!sorted)
		return -ENOMEM;
	for (i = 0; i < count; i++)
		sorted[i] = &object->cold_parts[i];
	sort(sorted, count, sizeof(*sorted), compare_parents, NULL);

	/* Two parts with one name have two parents, who will both find the same part. */
	for_each_function_of(function, object) {
		for (i = 0, name = function->tracee.names; i < function->nr_names; i++) {
			wanted.parent_hash = jhash(name, strlen(name), 0);
			found = bsearch(&key, sorted, count, sizeof(*sorted), compare_parents);
			if (found) {
				(*found)->parents++;
				function->cold = *found;
			}
			name = next_name(name);
		}
	}
	kvfree(sorted);
	return 0;
}

/* A site that is not at a function's start belongs to a weak one that was overridden. */
static void find_entries(struct object *object)
{
	struct ftrace_rec_iter *iterator;

	mutex_lock(kernel_object(ftrace_lock));
	for (iterator = kernel_call(ftrace_rec_iter_start)(); iterator;
	     iterator = kernel_call(ftrace_rec_iter_next)(iterator)) {
		struct dyn_ftrace *site = kernel_call(ftrace_rec_iter_record)(iterator);
		struct function *function = xtrace_object_function_at(object, site->ip);

		if (function && !(site->flags & FTRACE_FL_DISABLED) &&
		    arch_is_entry(function->text.start, site->ip))
			function->tracee.entry = site->ip;
	}
	mutex_unlock(kernel_object(ftrace_lock));
}

static void find_variable_tails(struct object *object)
{
	unsigned long address;
	unsigned int index = 0;

	while ((address = xtrace_arch_next_variable_tail(object->module, &index))) {
		struct function *function = xtrace_object_function_at(object, address);
		struct cold_part *cold = xtrace_object_cold_part_at(object, address);

		if (function)
			function->has_variable_tail = true;
		if (cold)
			cold->has_variable_tail = true;
	}
}

static int find_functions(struct object *object)
{
	struct function *function;
	struct symtab symtab;
	int err;

	err = xtrace_symtab_read(&symtab, object) ?: add_symbols(object, &symtab);
	xtrace_symtab_free(&symtab);
	if (!err)
		err = link_cold_parts(object);
	if (err)
		return err;

	find_entries(object);
	find_variable_tails(object);
	xtrace_xray_find_sleds(object);
	for_each_function_of(function, object) {
		function->tracee.logs_event = !strcmp(function->tracee.names, "xtrace_log_event");
		xtrace_refusal_judge(function);
	}
	return 0;
}

/* Of vmlinux, if @mod is NULL. Returns NULL for want of memory. */
struct object *xtrace_object_create(struct module *mod, bool init)
{
	struct object *object = kzalloc(sizeof(*object), GFP_KERNEL);

	if (!object)
		return NULL;

	object->module = mod;
	object->init = init;
	object->text = (struct span){ kernel_address(_stext), kernel_address(_etext) };
	if (mod) {
		strscpy(object->name, mod->name, sizeof(object->name));
		object->text.start = (unsigned long)module_text_base(mod, init);
		object->text.end = object->text.start + module_text_size(mod, init);
	}
	if (find_functions(object)) {
		xtrace_object_free(object);
		return NULL;
	}
	return object;
}

void xtrace_object_free(struct object *object)
{
	kvfree(object->functions);
	kvfree(object->cold_parts);
	kvfree(object->names);
	kfree(object);
}
