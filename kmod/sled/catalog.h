/* SPDX-License-Identifier: GPL-2.0 */
/* Every function that xtrace knows of, by id and by address. */
#ifndef XTRACE_SLED_CATALOG_H
#define XTRACE_SLED_CATALOG_H

#include "base/locks.h"
#include "sled/function.h"

#define FIRST_ID (ID_DUMMY + 1)

/* Objects are added and removed under both mutexes, so either is enough to walk them. */
#define assert_catalog_stable() \
	lockdep_assert(lockdep_is_held(&xtrace_mutex) || lockdep_is_held(&xtrace_catalog_mutex))

extern struct list_head xtrace_objects;

#define for_each_object(object) list_for_each_entry(object, &xtrace_objects, link)

/* Two loops in one: "break" does not end it. */
#define for_each_function(function)						\
	for (struct object *__object = NULL; (__object = catalog_next_object(__object));)	\
		for_each_function_of(function, __object)

static inline struct object *catalog_next_object(struct object *object)
{
	struct list_head *next = object ? object->link.next : xtrace_objects.next;

	assert_catalog_stable();
	return next == &xtrace_objects ? NULL : list_entry(next, struct object, link);
}

static inline struct function *catalog_function(u32 id)
{
	struct tracee *tracee = id >= FIRST_ID ? tracee_of(id) : NULL;

	assert_catalog_stable();
	return tracee ? function_of(tracee) : NULL;
}

int xtrace_catalog_init(void);
void xtrace_catalog_exit(void);
struct object *xtrace_catalog_add(struct module *mod, bool init);
struct object *xtrace_catalog_find(const struct module *mod, bool init);
void xtrace_catalog_prune(void);
struct function *xtrace_catalog_function_at(unsigned long address);
u32 xtrace_catalog_next_id(u32 id);

#endif
