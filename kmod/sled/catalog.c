// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/smp.h>
#include <linux/vmalloc.h>

#include "sled/catalog.h"
#include "sled/lookup.h"
#include "sled/object.h"

LIST_HEAD(xtrace_objects);

static DECLARE_BITMAP(taken_ids, NR_IDS);
/* Ids are allocated cyclically, so that one from an old listing is unlikely to mean another function. */
static unsigned int next_id = FIRST_ID;

static bool assign_ids(struct object *object)
{
	unsigned int count = object->nr_functions;
	struct function *function;
	unsigned long id;

	id = bitmap_find_next_zero_area(taken_ids, NR_IDS, next_id, count, 0);
	if (id >= NR_IDS)
		id = bitmap_find_next_zero_area(taken_ids, NR_IDS, FIRST_ID, count, 0);
	if (id >= NR_IDS)
		return false;

	bitmap_set(taken_ids, id, count);
	next_id = id + count;
	for_each_function_of(function, object) {
		function->tracee.id = id;
		/* The slow path finds it whole. */
		smp_store_release(&xtrace_tracees[id++], &function->tracee);
	}
	return true;
}

/* Returns NULL for want of memory or of ids. */
struct object *xtrace_catalog_add(struct module *mod, bool init)
{
	struct object *object = xtrace_object_create(mod, init);
	bool added;

	if (!object)
		return NULL;

	mutex_lock(&xtrace_catalog_mutex);
	added = assign_ids(object);
	if (added)
		list_add_tail(&object->link, &xtrace_objects);
	mutex_unlock(&xtrace_catalog_mutex);
	if (added)
		return object;

	xtrace_object_free(object);
	return NULL;
}

struct object *xtrace_catalog_find(const struct module *mod, bool init)
{
	struct object *object;

	for_each_object(object)
		if (object->module == mod && object->init == init && !object->gone)
			return object;
	return NULL;
}

static void remove_object(struct object *object)
{
	struct function *function;

	mutex_lock(&xtrace_catalog_mutex);
	list_del(&object->link);
	for_each_function_of(function, object) {
		WRITE_ONCE(xtrace_tracees[function->tracee.id], NULL);
		__clear_bit(function->tracee.id, taken_ids);
	}
	mutex_unlock(&xtrace_catalog_mutex);

	/* Waits for the slow path. */
	kick_all_cpus_sync();
	xtrace_object_free(object);
}

static bool has_probes(const struct object *object)
{
	const struct function *function;

	for_each_function_of(function, object)
		if (function->tracee.probes)
			return true;
	return false;
}

/* Frees the objects that are gone, except those that still have a probe. */
void xtrace_catalog_prune(void)
{
	struct object *object, *next;

	lockdep_assert_held(&xtrace_mutex);
	list_for_each_entry_safe(object, next, &xtrace_objects, link)
		if (object->gone && !has_probes(object))
			remove_object(object);
}

struct function *xtrace_catalog_function_at(unsigned long address)
{
	struct object *object;

	for_each_object(object)
		if (!object->gone && span_has(&object->text, address))
			return xtrace_object_function_at(object, address);
	return NULL;
}

/* The first function's id from @id on, or XTRACE_MAX_FUNCTIONS. */
u32 xtrace_catalog_next_id(u32 id)
{
	return find_next_bit(taken_ids, NR_IDS, id);
}

int __init xtrace_catalog_init(void)
{
	xtrace_tracees = vcalloc(NR_IDS, sizeof(*xtrace_tracees));
	if (!xtrace_tracees)
		return -ENOMEM;
	/* The slow path counts an event of no known function as lost. */
	xtrace_routes[ID_UNKNOWN] = LANE_GENERAL;
	if (!xtrace_catalog_add(NULL, false)) {
		vfree(xtrace_tracees);
		return -ENOMEM;
	}
	return 0;
}

void xtrace_catalog_exit(void)
{
	struct object *object, *next;

	list_for_each_entry_safe(object, next, &xtrace_objects, link)
		xtrace_object_free(object);
	vfree(xtrace_tracees);
}
