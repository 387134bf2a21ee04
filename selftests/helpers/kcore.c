// SPDX-License-Identifier: GPL-2.0
/*
 * Copy a range of the kernel's memory to standard output.
 *
 *   kcore ADDRESS SIZE
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void read_at(int fd, void *buffer, size_t size, off_t offset)
{
	if (pread(fd, buffer, size, offset) != (ssize_t)size)
		err(1, "/proc/kcore");
}

static off_t offset_of(int fd, Elf64_Addr address, size_t size)
{
	Elf64_Phdr segment;
	Elf64_Ehdr header;

	read_at(fd, &header, sizeof(header), 0);
	for (size_t i = 0; i < header.e_phnum; i++) {
		read_at(fd, &segment, sizeof(segment), header.e_phoff + i * sizeof(segment));
		if (segment.p_type == PT_LOAD && address >= segment.p_vaddr &&
		    address + size - segment.p_vaddr <= segment.p_memsz)
			return segment.p_offset + (address - segment.p_vaddr);
	}
	errx(1, "/proc/kcore does not hold %#jx", (uintmax_t)address);
}

int main(int argc, char **argv)
{
	int fd = open("/proc/kcore", O_RDONLY);
	size_t size;
	void *bytes;

	if (argc != 3)
		errx(2, "usage: kcore ADDRESS SIZE");
	size = strtoull(argv[2], NULL, 0);
	bytes = malloc(size);
	if (fd < 0 || !bytes)
		err(1, "/proc/kcore");
	read_at(fd, bytes, size, offset_of(fd, strtoull(argv[1], NULL, 0), size));
	if (fwrite(bytes, size, 1, stdout) != 1 || fflush(stdout))
		err(1, "standard output");
	free(bytes);
	return 0;
}
