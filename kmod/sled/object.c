// SPDX-License-Identifier: GPL-2.0
/* Makes functions of an object's symbols, and finds out what each has for sleds. */
#include <linux/bsearch.h>
#include <linux/jhash.h>
#include <linux/sort.h>
#include <asm/ibt.h>

#include "compat/kernel.h"
#include "sled/object.h"
#include "sled/refusal.h"
#include "sled/symtab.h"
#include "sled/xray.h"

/* The length of the parent's name, if @name is that of a cold part. */
static size_t cold_parent_length(const char *name)
{
	const char *suffix = strchr(name, '.');

	suffix = suffix ? strstr(suffix, ".cold") : NULL;
	return suffix ? suffix - name : 0;
}

static bool is_alias(const struct symtab *symtab, unsigned int i)
{
	return i && symtab->symbols[i].text.start == symtab->symbols[i - 1].text.start;
}

static void add_cold_part(struct object *object, const struct symtab *symtab, unsigned int i)
{
	struct cold_part *cold = &object->cold_parts[object->nr_cold_parts++];
	const struct symbol *symbol = &symtab->symbols[i];

	cold->text = symbol->text;
	cold->parent_hash = jhash(symbol->name, cold_parent_length(symbol->name), 0);

	/* One of two at an address is empty, and there is no telling which. */
	if (is_alias(symtab, i) || (i + 1 < symtab->count && is_alias(symtab, i + 1))) {
		cold->text.end = cold->text.start;
		cold->parents++;
	}
}

/* Returns where the next name goes. */
static char *add_function(struct object *object, const struct symbol *symbol, char *name)
{
	struct function *last = object->nr_functions ? &object->functions[object->nr_functions - 1]
						     : NULL;
	size_t size = strlen(symbol->name) + 1;

	if (!last || last->text.start != symbol->text.start) {
		if (last)
			last->text.end = min(last->text.end, symbol->text.start);
		last = &object->functions[object->nr_functions++];
		last->text = symbol->text;
		last->object = object;
		last->names = name;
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
		nr_cold += !!cold_parent_length(symtab->symbols[i].name);

	object->functions = kvcalloc(symtab->count - nr_cold, sizeof(struct function), GFP_KERNEL);
	object->cold_parts = kvcalloc(nr_cold, sizeof(struct cold_part), GFP_KERNEL);
	object->names = kvmalloc(symtab->names_size, GFP_KERNEL);
	if (!object->functions || !object->cold_parts || !object->names)
		return -ENOMEM;

	for (i = 0, name = object->names; i < symtab->count; i++) {
		if (cold_parent_length(symtab->symbols[i].name))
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
		for (i = 0, name = function->names; i < function->nr_names; i++) {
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
	for_each_ftrace_site(iterator) {
		struct dyn_ftrace *site = kernel_call(ftrace_rec_iter_record)(iterator);
		struct function *function = object_function_at(object, site->ip);

		if (function && !(site->flags & FTRACE_FL_DISABLED) &&
		    site->ip - function->text.start <= ENDBR_INSN_SIZE)
			function->entry = site->ip;
	}
	mutex_unlock(kernel_object(ftrace_lock));
}

/*
 * Two kinds of static call end many hot functions, and are set only by __init code:
 * the security modules' hooks, and the spinlocks' paravirtual slow path.
 */
static bool can_change(unsigned long key)
{
	char name[KSYM_SYMBOL_LEN];

	sprint_symbol_no_offset(name, key);
	return !str_has_prefix(name, "__SCK__lsm_static_call_") &&
	       strcmp(name, "__SCK__queued_spin_lock_slowpath");
}

static void find_static_tails(struct object *object)
{
	struct static_call_site *site = kernel_object(__start_static_call_sites);
	struct static_call_site *end = kernel_object(__stop_static_call_sites);

	if (object->module) {
		site = object->module->static_call_sites;
		end = site + object->module->num_static_call_sites;
	}
	for (; site < end; site++) {
		unsigned long address = (unsigned long)offset_to_ptr(&site->addr);
		unsigned long key = (unsigned long)offset_to_ptr(&site->key);
		struct function *function;
		struct cold_part *cold;

		if (!(key & STATIC_CALL_SITE_TAIL) || !can_change(key & ~STATIC_CALL_SITE_FLAGS))
			continue;
		function = object_function_at(object, address);
		cold = object_cold_part_at(object, address);
		if (function)
			function->has_static_tail = true;
		if (cold)
			cold->has_static_tail = true;
	}
}

static int find_functions(struct object *object)
{
	struct function *function;
	struct symtab symtab;
	int err;

	err = symtab_read(&symtab, object) ?: add_symbols(object, &symtab);
	symtab_free(&symtab);
	err = err ?: link_cold_parts(object);
	if (err)
		return err;

	find_entries(object);
	find_static_tails(object);
	xray_find_sleds(object);
	for_each_function_of(function, object) {
		function->logs_event = !strcmp(function->names, "xtrace_log_event");
		refusal_judge(function);
	}
	return 0;
}

/* Of vmlinux, if @mod is NULL. Returns NULL for want of memory. */
struct object *object_create(struct module *mod, bool init)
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
		object_free(object);
		return NULL;
	}
	return object;
}

void object_free(struct object *object)
{
	kvfree(object->functions);
	kvfree(object->cold_parts);
	kvfree(object->names);
	kfree(object);
}

static int locate(unsigned long address, const struct span *span)
{
	return address < span->start ? -1 : address >= span->end;
}

static int locate_in_function(const void *address, const void *function)
{
	return locate((unsigned long)address, &((const struct function *)function)->text);
}

static int locate_in_cold_part(const void *address, const void *cold)
{
	return locate((unsigned long)address, &((const struct cold_part *)cold)->text);
}

struct function *object_function_at(const struct object *object, unsigned long address)
{
	if (!span_has(&object->text, address))
		return NULL;
	return __inline_bsearch((void *)address, object->functions, object->nr_functions,
				sizeof(struct function), locate_in_function);
}

struct cold_part *object_cold_part_at(const struct object *object, unsigned long address)
{
	if (!span_has(&object->text, address))
		return NULL;
	return __inline_bsearch((void *)address, object->cold_parts, object->nr_cold_parts,
				sizeof(struct cold_part), locate_in_cold_part);
}
