/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An ELF file's code, read without loading it: a program, vmlinux or a module. A
 * module's sections have no addresses yet, so each is given one here.
 */
#ifndef XTRACE_SYMBOLS_BINARY_H
#define XTRACE_SYMBOLS_BINARY_H

#include <gelf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "arch/arch.h"

struct binary_function {
	uint64_t address;
	uint64_t size;
	const char *name;
	const char *section;
	size_t index; /* in the symbol table */
	bool weak;
};

struct binary {
	bool relocatable;
	unsigned int word_size;
	const struct arch *arch; /* NULL if it has no port */
	/* By address. Aliases are neighbours, the one in the source first. */
	struct binary_function *functions;
	size_t nr_functions;

	/* Private. */
	Elf *elf;
	int fd;
	Elf_Scn *symbols;
};

struct binary_range {
	uint64_t start;
	uint64_t end;
};

/* The file may be compressed. Returns NULL after a message. */
struct binary *binary_open(const char *path);
void binary_close(struct binary *binary);

bool binary_section(const struct binary *binary, const char *name, struct binary_range *range);
/* What lies between two symbols of the linker's. */
bool binary_between(const struct binary *binary, const char *start, const char *end,
		    struct binary_range *range);

/* @size bytes as the file has them, or NULL if no one section holds them. */
const void *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size);
/* The words of @range, sign-extended and relocated, for the caller to free; or NULL. */
uint64_t *binary_table(const struct binary *binary, const struct binary_range *range,
		       size_t *count);
/* The address that a sum of such words stands for. */
uint64_t binary_address(const struct binary *binary, uint64_t sum);

/* The first of the functions that hold @address, or NULL. */
const struct binary_function *binary_function_at(const struct binary *binary, uint64_t address);

#endif
