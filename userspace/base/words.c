// SPDX-License-Identifier: GPL-2.0
#include "base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool file_has_word(const char *path, const char *prefix, const char *word)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	bool found = false;
	size_t size = 0;

	if (!file)
		return false;
	while (!found && getline(&line, &size, file) > 0) {
		char *rest = line;

		if (strncmp(line, prefix, strlen(prefix)) != 0)
			continue;
		while (rest && !found)
			found = !strcmp(strsep(&rest, " \t\n"), word);
	}
	free(line);
	fclose(file);
	return found;
}
