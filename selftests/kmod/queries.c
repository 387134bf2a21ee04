// SPDX-License-Identifier: GPL-2.0
/* Structures for expressions to follow, and calls from known places. */
#include <linux/blk-mq.h>
#include <linux/io.h>
#include <linux/ioport.h>
#include <linux/netdevice.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <net/sock.h>

#include "subject.h"

enum queries_colour { QUERIES_RED = 1, QUERIES_BLUE };

struct queries_inner {
	int count;
	unsigned int flag : 1;
	int small : 5;
	__be16 port;
	char name[8];
	long array[3];
	const char *label;
};

struct queries_outer {
	u64 id;
	struct queries_inner *inner;
	enum queries_colour colour;
};

static struct queries_inner inners[] = {
	{ -7, 1, -3, cpu_to_be16(443), "even", { 10, 20, 30 }, "a \"label\"" },
	{ 9, 0, 5, cpu_to_be16(80), "odd", { 11, 21, 31 }, NULL },
};

SUBJECT void queries_leaf(unsigned long round)
{
	barrier();
}

SUBJECT long queries_visit(struct queries_outer *outer, size_t size, void *opaque)
{
	queries_leaf(size);
	return size ? size : -EINVAL;
}

/* Round N has N KiB, and the odd ones are blue. */
static __always_inline void visit(unsigned long round, struct queries_inner *inner)
{
	struct queries_outer outer = { (1ULL << 40) + round, inner, QUERIES_RED + round % 2 };

	queries_visit(&outer, round * SZ_1K, inner);
}

SUBJECT void queries_even(unsigned long round)
{
	visit(round, &inners[0]);
}

SUBJECT void queries_odd(unsigned long round)
{
	visit(round, &inners[1]);
}

/* Nothing is read through the mapping. */
static notrace void __iomem *map_a_device(void)
{
	struct resource *range;

	for (range = iomem_resource.child; range; range = range->sibling)
		if (!(range->flags & IORESOURCE_SYSRAM) && range->start >= SZ_128M &&
		    PAGE_ALIGNED(range->start) && resource_size(range) >= SZ_1K &&
		    !page_is_ram(PHYS_PFN(range->start)))
			return ioremap(range->start, SZ_1K);
	return NULL;
}

static notrace void visit_nowhere(void)
{
	void __iomem *device = map_a_device();
	void *gone = vmalloc(PAGE_SIZE);

	vfree(gone);
	WARN_ON(!device);
	visit(0, NULL);
	visit(1, LIST_POISON1);
	visit(2, gone + PAGE_SIZE);
	visit(3, (void __force *)device);
	iounmap(device);
}

SUBJECT void queries_files(struct file *file, struct dentry *dentry, struct inode *inode,
			   struct task_struct *task)
{
	barrier();
}

SUBJECT void queries_network(struct sock *sk, struct net_device *dev, struct sk_buff *skb)
{
	barrier();
}

SUBJECT void queries_block(struct bio *bio, struct request *request)
{
	barrier();
}

static notrace void show_known(void)
{
	static struct block_device bdev = { .bd_dev = MKDEV(8, 16) };
	static struct gendisk disk = { .part0 = &bdev };
	static struct request_queue queue = { .disk = &disk };
	static struct request request = { .q = &queue, .__sector = 64, .__data_len = 512 };
	static struct bio bio = { .bi_bdev = &bdev, .bi_iter = { 2048, 4096 } };
	static struct net_device dev = { .name = "eth7" };
	static struct sk_buff skb = { .len = 1500 };
	static struct sock sk;
	struct file *file = filp_open("/proc/sys/kernel/ostype", O_RDONLY, 0);

	if (WARN_ON(IS_ERR(file)))
		return;
	queries_files(file, file->f_path.dentry, file_inode(file), current);
	filp_close(file, NULL);

	sk.sk_family = AF_INET;
	sk.sk_rcv_saddr = htonl(0xc0000201);
	sk.sk_num = 40000;
	sk.sk_daddr = htonl(0xc6336402);
	sk.sk_dport = htons(443);
	queries_network(&sk, &dev, &skb);
	queries_block(&bio, &request);
}

SUBJECT_ACTION(visit, (round % 2 ? queries_odd : queries_even)(round))
SUBJECT_ACTION(nowhere, visit_nowhere())
SUBJECT_ACTION(known, show_known())
SUBJECT_ACTION(allocate, kvfree(kvmalloc(value, GFP_KERNEL)))

static const struct subject_action actions[] = {
	{ "visit", run_visit },
	{ "nowhere", run_nowhere },
	{ "known", run_known },
	{ "allocate", run_allocate },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: structures for expressions");
MODULE_LICENSE("GPL");
