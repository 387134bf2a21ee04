// SPDX-License-Identifier: GPL-2.0
#include "symbols/binary.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "symbols/elf_file.h"

#define SECTION_SHIFT 32

static GElf_Shdr section_header(const struct binary *binary, Elf_Scn *section)
{
	GElf_Shdr header = {};

	gelf_getshdr(section, &header);
	if (binary->relocatable)
		header.sh_addr = (uint64_t)elf_ndxscn(section) << SECTION_SHIFT;
	return header;
}

static const char *section_name(const struct binary *binary, Elf_Scn *section)
{
	size_t names = 0;

	elf_getshdrstrndx(binary->elf, &names);
	return elf_strptr(binary->elf, names, section_header(binary, section).sh_name) ?: "";
}

static Elf_Scn *section_of_type(const struct binary *binary, unsigned int type)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(binary->elf, section)))
		if (section_header(binary, section).sh_type == type)
			break;
	return section;
}

/* Returns the name of symbol number @index, or NULL past the last. */
static const char *read_symbol(const struct binary *binary, size_t index, GElf_Sym *symbol)
{
	if (!binary->symbols ||
	    !gelf_getsym(elf_getdata(binary->symbols, NULL), (int)index, symbol))
		return NULL;
	if (binary->relocatable)
		symbol->st_value += (uint64_t)symbol->st_shndx << SECTION_SHIFT;
	return elf_strptr(binary->elf, section_header(binary, binary->symbols).sh_link, symbol->st_name) ?:
		       "";
}

static int compare_functions(const void *one, const void *other)
{
	const struct binary_function *a = one, *b = other;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	if (a->weak != b->weak)
		return a->weak - b->weak;
	/* A static function precedes its global aliases. */
	return (a->index > b->index) - (a->index < b->index);
}

static void read_functions(struct binary *binary)
{
	const char *name;
	GElf_Sym symbol;

	for (size_t i = 0; (name = read_symbol(binary, i, &symbol)); i++) {
		if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
			continue;
		*ARRAY_APPEND(binary->functions, binary->nr_functions) = (struct binary_function){
			.address = symbol.st_value,
			.size = symbol.st_size,
			.name = name,
			.index = i,
			.weak = GELF_ST_BIND(symbol.st_info) == STB_WEAK,
			.section = section_name(binary, elf_getscn(binary->elf, symbol.st_shndx)),
		};
	}
	if (binary->functions)
		qsort(binary->functions, binary->nr_functions, sizeof(*binary->functions),
		      compare_functions);
}

struct binary *binary_open(const char *path)
{
	struct binary *binary;
	GElf_Ehdr header;
	int fd = elf_file_open(path);

	if (fd < 0) {
		complain("cannot open %s: %m", path);
		return NULL;
	}
	elf_version(EV_CURRENT);
	binary = xcalloc(1, sizeof(*binary));
	binary->fd = fd;
	binary->elf = dwelf_elf_begin(fd);
	if (!gelf_getehdr(binary->elf, &header) || header.e_ident[EI_DATA] != ELFDATA2LSB) {
		complain("%s is not a little-endian ELF file", path);
		binary_close(binary);
		return NULL;
	}
	binary->relocatable = header.e_type == ET_REL;
	binary->word_size = gelf_fsize(binary->elf, ELF_T_ADDR, 1, EV_CURRENT);
	binary->arch = arch_of_elf(header.e_machine);
	binary->symbols = section_of_type(binary, SHT_SYMTAB) ?:
								section_of_type(binary, SHT_DYNSYM);
	read_functions(binary);
	return binary;
}

void binary_close(struct binary *binary)
{
	elf_end(binary->elf);
	close(binary->fd);
	free(binary->functions);
	free(binary);
}

bool binary_section(const struct binary *binary, const char *name, struct binary_range *range)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		GElf_Shdr header = section_header(binary, section);

		if (!strcmp(section_name(binary, section), name)) {
			range->start = header.sh_addr;
			range->end = header.sh_addr + header.sh_size;
			return true;
		}
	}
	return false;
}

static bool find_symbol(const struct binary *binary, const char *wanted, uint64_t *address)
{
	const char *name;
	GElf_Sym symbol;

	for (size_t i = 0; (name = read_symbol(binary, i, &symbol)); i++) {
		if (!strcmp(name, wanted)) {
			*address = symbol.st_value;
			return true;
		}
	}
	return false;
}

bool binary_between(const struct binary *binary, const char *start, const char *end,
		    struct binary_range *range)
{
	return find_symbol(binary, start, &range->start) && find_symbol(binary, end, &range->end);
}

const void *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		GElf_Shdr header = section_header(binary, section);
		uint64_t offset = address - header.sh_addr;
		Elf_Data *data;

		if (header.sh_type != SHT_PROGBITS || !(header.sh_flags & SHF_ALLOC) ||
		    offset >= header.sh_size || size > header.sh_size - offset)
			continue;
		data = elf_rawdata(section, NULL);
		return data ? (const char *)data->d_buf + offset : NULL;
	}
	return NULL;
}

uint64_t binary_address(const struct binary *binary, uint64_t sum)
{
	return binary->word_size == sizeof(uint32_t) && !binary->relocatable ? (uint32_t)sum : sum;
}

/* An entry of SHT_REL has its addend in the place that it names, which @entry then lacks. */
static bool read_relocation(Elf_Data *data, int index, GElf_Rela *entry)
{
	GElf_Rel plain;

	if (gelf_getrela(data, index, entry))
		return true;
	if (!gelf_getrel(data, index, &plain))
		return false;
	*entry = (GElf_Rela){ plain.r_offset, plain.r_info };
	return true;
}

/* For a program, it is what the dynamic linker would write if it loaded that at address 0. */
static void relocate(const struct binary *binary, Elf_Scn *relocations, uint64_t *words,
		     const struct binary_range *range)
{
	GElf_Shdr header = section_header(binary, relocations);
	Elf_Data *symbols = elf_getdata(elf_getscn(binary->elf, header.sh_link), NULL);
	uint64_t base = binary->relocatable ? (uint64_t)header.sh_info << SECTION_SHIFT : 0;
	Elf_Data *data = elf_getdata(relocations, NULL);
	GElf_Rela entry;

	for (int i = 0; read_relocation(data, i, &entry); i++) {
		uint64_t place = base + entry.r_offset, *word;
		GElf_Sym symbol = {};

		if (place < range->start || place >= range->end ||
		    (place - range->start) % binary->word_size)
			continue;
		word = &words[(place - range->start) / binary->word_size];
		if (header.sh_type == SHT_RELA)
			*word = entry.r_addend;
		gelf_getsym(symbols, GELF_R_SYM(entry.r_info), &symbol);
		*word += symbol.st_value;
		if (binary->relocatable)
			*word += (uint64_t)symbol.st_shndx << SECTION_SHIFT;
		if (binary->arch && GELF_R_TYPE(entry.r_info) == binary->arch->relative_relocation)
			*word -= place;
	}
}

static uint64_t read_word(const struct binary *binary, const char *bytes)
{
	uint64_t word = 0;

	memcpy(&word, bytes, binary->word_size);
	return binary->word_size == sizeof(int32_t) ? (uint64_t)(int32_t)word : word;
}

uint64_t *binary_table(const struct binary *binary, const struct binary_range *range, size_t *count)
{
	uint64_t size = range->end - range->start, *words;
	const char *bytes = binary_bytes(binary, range->start, size);

	if (!bytes || size % binary->word_size)
		return NULL;
	*count = size / binary->word_size;
	words = xcalloc(*count + 1, sizeof(*words));
	for (size_t i = 0; i < *count; i++)
		words[i] = read_word(binary, bytes + i * binary->word_size);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		GElf_Shdr header = section_header(binary, section);

		if (header.sh_type != SHT_RELA && header.sh_type != SHT_REL)
			continue;
		if (binary->relocatable ? header.sh_info == range->start >> SECTION_SHIFT :
					  header.sh_flags & SHF_ALLOC)
			relocate(binary, section, words, range);
	}
	return words;
}

const struct binary_function *binary_function_at(const struct binary *binary, uint64_t address)
{
	const struct binary_function *function;
	size_t low = 0, high = binary->nr_functions;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (binary->functions[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;
	function = &binary->functions[low - 1];
	while (function > binary->functions && function[-1].address == function->address)
		function--;
	return address - function->address < MAX(function->size, 1) ? function : NULL;
}
