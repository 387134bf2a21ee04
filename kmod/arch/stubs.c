// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "arch/arch.h"
#include "base/locks.h"

/* Each bitmap has a bit for a granule. Free granules hold ARCH_TRAPS. */
struct pool {
	unsigned long start;
	unsigned int nr_granules;
	unsigned int next;
	unsigned long *taken;
	unsigned long *retired;		/* no site leads there, but a task may still be inside */
	unsigned long *expiring;	/* retired before the grace period that is under way */
	void *alias;			/* a writable mapping, only while it is being written */
};

static struct pool pools[MAX_STUB_POOLS];
static unsigned int nr_pools;

#define for_each_pool(pool) for (pool = pools; pool < pools + nr_pools; pool++)

static size_t size_of(const struct pool *pool)
{
	return pool->nr_granules * STUB_GRANULE;
}

static struct pool *pool_at(unsigned long address)
{
	/* Pairs with xtrace_stubs_add_pool(). */
	struct pool *pool = pools + smp_load_acquire(&nr_pools);

	while (pool-- > pools)
		if (address - pool->start < size_of(pool))
			return pool;
	return NULL;
}

static int map_alias(struct pool *pool)
{
	unsigned int i, count = size_of(pool) / PAGE_SIZE;
	struct page **pages = kmalloc_array(count, sizeof(*pages), GFP_KERNEL);

	if (!pages)
		return -ENOMEM;
	for (i = 0; i < count; i++)
		pages[i] = vmalloc_to_page((void *)pool->start + i * PAGE_SIZE);
	pool->alias = vmap(pages, count, VM_MAP, PAGE_KERNEL);
	kfree(pages);
	return pool->alias ? 0 : -ENOMEM;
}

static void fill_with_traps(struct pool *pool, unsigned int first, unsigned int end)
{
	memset32(pool->alias + first * STUB_GRANULE, ARCH_TRAPS,
		 (end - first) * STUB_GRANULE / sizeof(u32));
}

int xtrace_stubs_open(void)
{
	struct pool *pool;

	lockdep_assert_held(&xtrace_mutex);
	for_each_pool(pool) {
		if (map_alias(pool)) {
			xtrace_stubs_close();
			return -ENOMEM;
		}
	}
	return 0;
}

void xtrace_stubs_close(void)
{
	struct pool *pool;

	lockdep_assert_held(&xtrace_mutex);
	for_each_pool(pool) {
		vunmap(pool->alias);
		pool->alias = NULL;
	}
	/* vunmap() leaves a writable mapping in the TLBs until some later flush. */
	vm_unmap_aliases();
}

/* Between open and close. @text is whole pages of vmalloc's or a module's. */
int xtrace_stubs_add_pool(void *text, size_t size)
{
	struct pool pool = { .start = (unsigned long)text, .nr_granules = size / STUB_GRANULE };
	unsigned int longs = BITS_TO_LONGS(pool.nr_granules);

	lockdep_assert_held(&xtrace_mutex);
	if (nr_pools == MAX_STUB_POOLS)
		return -ENOSPC;
	pool.taken = kvcalloc(3 * longs, sizeof(long), GFP_KERNEL);
	if (!pool.taken || map_alias(&pool)) {
		kvfree(pool.taken);
		return -ENOMEM;
	}
	pool.retired = pool.taken + longs;
	pool.expiring = pool.retired + longs;
	fill_with_traps(&pool, 0, pool.nr_granules);

	pools[nr_pools] = pool;
	/* Pairs with pool_at(). */
	smp_store_release(&nr_pools, nr_pools + 1);
	return 0;
}

void *xtrace_stubs_remove_pool(void)
{
	if (!nr_pools)
		return NULL;
	kvfree(pools[--nr_pools].taken);
	return (void *)pools[nr_pools].start;
}

static unsigned long take_from(struct pool *pool, unsigned int count)
{
	unsigned long first = bitmap_find_next_zero_area(pool->taken, pool->nr_granules, pool->next,
							 count, count - 1);

	if (first >= pool->nr_granules)
		first = bitmap_find_next_zero_area(pool->taken, pool->nr_granules, 0, count,
						   count - 1);
	if (first >= pool->nr_granules)
		return 0;
	bitmap_set(pool->taken, first, count);
	pool->next = first + count;
	return pool->start + first * STUB_GRANULE;
}

/* The newest pool comes first, since it was added when the others were full. */
unsigned long xtrace_stub_take(size_t size, unsigned long low, unsigned long high)
{
	struct pool *pool = pools + nr_pools;
	unsigned long stub = 0;

	lockdep_assert_held(&xtrace_mutex);
	while (!stub && pool-- > pools)
		if (pool->start >= low && pool->start + size_of(pool) <= high)
			stub = take_from(pool, size / STUB_GRANULE);
	return stub;
}

void *xtrace_stub_writable(unsigned long stub)
{
	struct pool *pool = pool_at(stub);

	return pool->alias + (stub - pool->start);
}

void xtrace_stub_retire(unsigned long stub, size_t size)
{
	struct pool *pool = pool_at(stub);

	lockdep_assert_held(&xtrace_mutex);
	bitmap_set(pool->retired, (stub - pool->start) / STUB_GRANULE, size / STUB_GRANULE);
}

bool xtrace_is_stub(unsigned long address)
{
	return pool_at(address);
}

bool xtrace_stubs_are_retired(void)
{
	struct pool *pool;

	lockdep_assert_held(&xtrace_mutex);
	for_each_pool(pool)
		if (!bitmap_empty(pool->retired, pool->nr_granules))
			return true;
	return false;
}

void xtrace_stubs_expire(void)
{
	struct pool *pool;

	lockdep_assert_held(&xtrace_mutex);
	for_each_pool(pool) {
		bitmap_or(pool->expiring, pool->expiring, pool->retired, pool->nr_granules);
		bitmap_zero(pool->retired, pool->nr_granules);
	}
}

/* If a pool cannot be mapped, its stubs stay in @expiring until the next call. */
void xtrace_stubs_reclaim(void)
{
	unsigned int first, end;
	bool mapped = false;
	struct pool *pool;

	lockdep_assert_held(&xtrace_mutex);
	for_each_pool(pool) {
		if (bitmap_empty(pool->expiring, pool->nr_granules) || map_alias(pool))
			continue;
		for_each_set_bitrange(first, end, pool->expiring, pool->nr_granules)
			fill_with_traps(pool, first, end);
		bitmap_andnot(pool->taken, pool->taken, pool->expiring, pool->nr_granules);
		bitmap_zero(pool->expiring, pool->nr_granules);
		mapped = true;
	}
	if (mapped)
		xtrace_stubs_close();
}
