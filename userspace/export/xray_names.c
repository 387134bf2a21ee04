// SPDX-License-Identifier: GPL-2.0
#include "export/xray_names.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/outfile.h"
#include "symbols/xray_map.h"

#define TEXT_ADDRESS 0x1000
#define FUNCTION_SIZE 16

enum section {
	TEXT = 1,
	MAP,
	SYMBOLS,
	STRINGS,
	NR_SECTIONS
};

static const char *const section_names[NR_SECTIONS] = { "", ".text", XRAY_MAP_SECTION, ".symtab",
							".strtab" };

static bool add_section(Elf *elf, const Elf64_Shdr *header, void *contents)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return false;
	*elf64_getshdr(section) = *header;
	data->d_buf = contents;
	data->d_size = header->sh_size;
	data->d_align = 8;
	return true;
}

static void write_elf(const char *path, const Elf64_Shdr *headers, void *const *contents)
{
	int fd = outfile_create(path);
	Elf64_Ehdr *header;
	bool built;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_WRITE, NULL);
	header = elf64_newehdr(elf);
	built = header;
	for (enum section section = TEXT; built && section < NR_SECTIONS; section++)
		built = add_section(elf, &headers[section], contents[section]);
	if (built) {
		header->e_ident[EI_DATA] = ELFDATA2LSB;
		header->e_type = ET_EXEC;
		/* It holds no code, and llvm-xray needs only a machine that it knows. */
		header->e_machine = arch_default()->elf_machine;
		header->e_shstrndx = STRINGS;
	}
	if (!built || elf_update(elf, ELF_C_WRITE) < 0 || close(fd))
		die("cannot write %s: %m", path);
	elf_end(elf);
}

static uint32_t add_string(FILE *strings, const char *text)
{
	long offset = ftell(strings);

	fwrite(text, 1, strlen(text) + 1, strings);
	return offset;
}

void xray_names_write(const struct xray_names *names, const char *path)
{
	size_t count = names->count;
	uint64_t map_address = TEXT_ADDRESS + count * FUNCTION_SIZE;
	struct xray_sled *sleds = xcalloc(count + 1, sizeof(*sleds));
	Elf64_Sym *symbols = xcalloc(count + 1, sizeof(*symbols));
	Elf64_Shdr headers[NR_SECTIONS] = {
		[TEXT] = { .sh_type = SHT_NOBITS,
			   .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			   .sh_addr = TEXT_ADDRESS,
			   .sh_size = count * FUNCTION_SIZE },
		[MAP] = { .sh_type = SHT_PROGBITS,
			  .sh_flags = SHF_ALLOC,
			  .sh_addr = map_address,
			  .sh_size = count * sizeof(*sleds) },
		[SYMBOLS] = { .sh_type = SHT_SYMTAB,
			      .sh_link = STRINGS,
			      .sh_info = 1, /* the first that is not local */
			      .sh_size = (count + 1) * sizeof(*symbols) },
		[STRINGS] = { .sh_type = SHT_STRTAB },
	};
	size_t size;
	char *text;
	FILE *strings = open_memstream(&text, &size);

	if (!strings)
		die("out of memory");
	for (size_t i = 0; i < NR_SECTIONS; i++)
		headers[i].sh_name = add_string(strings, section_names[i]);
	for (size_t i = 0; i < count; i++) {
		uint64_t address = TEXT_ADDRESS + i * FUNCTION_SIZE;
		uint64_t distance = address - (map_address + i * sizeof(*sleds));

		sleds[i].address = distance;
		sleds[i].function = distance - offsetof(struct xray_sled, function);
		sleds[i].version = XRAY_MAP_VERSION;
		symbols[i + 1] = (Elf64_Sym){ .st_name = add_string(strings, names->names[i].text),
					      .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
					      .st_shndx = TEXT,
					      .st_value = address,
					      .st_size = FUNCTION_SIZE };
	}
	if (fclose(strings))
		die("out of memory");
	headers[STRINGS].sh_size = size;
	write_elf(path, headers,
		  (void *[NR_SECTIONS]){ [MAP] = sleds, [SYMBOLS] = symbols, [STRINGS] = text });
	free(text);
	free(symbols);
	free(sleds);
}

static int32_t append(struct xray_names *names, const char *text)
{
	*ARRAY_APPEND(names->names, names->count) = (struct xray_name){ .text = xstrdup(text) };
	return (int32_t)names->count;
}

void xray_names_read(struct xray_names *names, const char *path)
{
	struct xray_map *map = xray_map_open(path);

	if (!map)
		exit(STATUS_FAILED);
	if (!map->nr_functions)
		die("%s has no XRay map; give the FILE.map of an earlier export", path);
	for (size_t i = 0; i < map->nr_functions; i++)
		append(names, map->functions[i].symbol ? map->functions[i].symbol->name : "");
	names->nr_inherited = names->count;
	xray_map_close(map);
}

int32_t xray_names_take(struct xray_names *names, const char *text)
{
	for (size_t i = 0; i < names->nr_inherited; i++) {
		if (!names->names[i].taken && !strcmp(names->names[i].text, text)) {
			names->names[i].taken = true;
			return (int32_t)i + 1;
		}
	}
	return append(names, text);
}

void xray_names_free(struct xray_names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->names[i].text);
	free(names->names);
}
