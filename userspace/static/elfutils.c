// SPDX-License-Identifier: GPL-2.0
/*
 * The static libraries of elfutils 0.192, Debian 13's, call these and do not hold them. They
 * are <search.h> on a structure that begins with the root. Its lock is for threads that
 * share a file, and xtracectl has none. The linker takes this file only if it must.
 */
#include <search.h>
#include <stddef.h>

void eu_search_tree_init(void **root);
void eu_search_tree_fini(void **root, __free_fn_t release) __attribute__((alias("eu_tdestroy")));
void eu_tdestroy(void **root, __free_fn_t release);
void *eu_tsearch(const void *key, void **root, __compar_fn_t order);
void *eu_tfind(const void *key, void **root, __compar_fn_t order);
void *eu_tdelete(const void *key, void **root, __compar_fn_t order);

void eu_search_tree_init(void **root)
{
	*root = NULL;
}

void eu_tdestroy(void **root, __free_fn_t release)
{
	tdestroy(*root, release);
	*root = NULL;
}

void *eu_tsearch(const void *key, void **root, __compar_fn_t order)
{
	return tsearch(key, root, order);
}

void *eu_tfind(const void *key, void **root, __compar_fn_t order)
{
	return tfind(key, root, order);
}

void *eu_tdelete(const void *key, void **root, __compar_fn_t order)
{
	return tdelete(key, root, order);
}
