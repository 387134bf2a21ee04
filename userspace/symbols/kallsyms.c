// SPDX-License-Identifier: GPL-2.0
#include "symbols/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "symbols/catalog.h"

#define READ_SIZE (64UL << 10)

/* Not stdio, because a BPF iterator may fail with EAGAIN and then go on. */
static bool read_all(int fd, char **text)
{
	size_t size = 0, room = 0;
	ssize_t got;

	do {
		if (room - size < READ_SIZE) {
			room = 2 * room + READ_SIZE;
			*text = xreallocarray(*text, room, 1);
		}
		got = read(fd, *text + size, room - size);
		if (got < 0 && errno != EAGAIN && errno != EINTR)
			return false;
		size += MAX(got, 0);
	} while (got);
	(*text)[size] = '\0';
	return true;
}

/* "ADDRESS TYPE NAME", and for a module's symbol a tab and "[MODULE]". */
static void parse_line(struct kallsyms *symbols, char *line)
{
	struct kallsym symbol = { .module = CORE_MODULE };
	char *module;

	symbol.address = strtoull(line, &line, 16);
	if (line[0] != ' ' || !line[1] || line[2] != ' ')
		return;
	symbol.type = line[1];
	symbol.name = line + 3;
	module = strchr(line, '\t');
	if (module && module[1] == '[') {
		*module = '\0';
		*strchrnul(module + 2, ']') = '\0';
		symbol.module = module + 2;
	}
	*ARRAY_APPEND(symbols->items, symbols->count) = symbol;
}

bool kallsyms_read(struct kallsyms *symbols, int fd)
{
	bool whole;

	*symbols = (struct kallsyms){};
	if (fd < 0)
		return false;
	whole = read_all(fd, &symbols->text);
	close(fd);
	for (char *rest = symbols->text; whole && rest;)
		parse_line(symbols, strsep(&rest, "\n"));
	return whole;
}

void kallsyms_read_proc(struct kallsyms *symbols)
{
	kallsyms_read(symbols, open("/proc/kallsyms", O_RDONLY | O_CLOEXEC));
}

void kallsyms_free(struct kallsyms *symbols)
{
	free(symbols->items);
	free(symbols->text);
}
