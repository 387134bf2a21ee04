// SPDX-License-Identifier: GPL-2.0
/* As much of /proc/kcore as helpers/kcore.c reads, since 32-bit ARM has none. */
#include <linux/elf.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/uaccess.h>

static const struct {
	Elf64_Ehdr file;
	Elf64_Phdr segment;
} headers = {
	{ .e_phoff = sizeof(Elf64_Ehdr), .e_phnum = 1 },
	{ .p_type = PT_LOAD, .p_memsz = ULONG_MAX },
};

#define ASSEMBLERS_NOP	0xe320f000
#define KERNELS_NOP	0xe1a00000

/* A static branch that has been on and off again has another no-op than it was built with. */
static notrace bool read_text(u32 *words, unsigned long address, size_t size)
{
	size_t i;

	if (copy_from_kernel_nofault(words, (void *)address, size))
		return false;
	for (i = 0; i < size / sizeof(*words); i++)
		if (words[i] == KERNELS_NOP)
			words[i] = ASSEMBLERS_NOP;
	return true;
}

static notrace ssize_t kcore_read(struct file *file, char __user *to, size_t size, loff_t *offset)
{
	size_t done, length;
	u32 part[64];

	if (*offset < sizeof(headers))
		return simple_read_from_buffer(to, size, offset, &headers, sizeof(headers));
	for (done = 0; done < size; done += length) {
		length = min(size - done, sizeof(part));
		if (!read_text(part, *offset + done, length) || copy_to_user(to + done, part, length))
			return -EFAULT;
		cond_resched();
	}
	return size;
}

static const struct proc_ops kcore_ops = {
	.proc_read = kcore_read,
	.proc_lseek = default_llseek,
};

static int __init kcore_load(void)
{
	return proc_create("kcore", 0400, NULL, &kcore_ops) ? 0 : -ENOMEM;
}

module_init(kcore_load);
MODULE_DESCRIPTION("xtrace selftests: the kernel's memory");
MODULE_LICENSE("GPL");
