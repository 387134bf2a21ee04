// SPDX-License-Identifier: GPL-2.0
#include "base/nearest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

#define LONGEST 96

/* Edits that turn @a into @b, a swap of neighbours being one; or some number above @limit. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length, int limit)
{
	int rows[3][LONGEST + 1];

	if (abs(a_length - b_length) > limit || b_length > LONGEST)
		return limit + 1;
	for (int j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (int i = 1; i <= a_length; i++) {
		int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
		int least = i;

		row[0] = i;
		for (int j = 1; j <= b_length; j++) {
			int differ = tolower((unsigned char)a[i - 1]) !=
				     tolower((unsigned char)b[j - 1]);

			row[j] = MIN(above[j - 1] + differ, MIN(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], two_above[j - 2] + 1);
			least = MIN(least, row[j]);
		}
		if (least > limit)
			return least;
	}
	return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
	int wanted_length = (int)strlen(nearest->wanted), length = (int)strlen(name);
	int limit = MIN(1 + wanted_length / 4, 4);
	int distance = edit_distance(nearest->wanted, wanted_length, name, length, limit);

	if (distance > limit) {
		/* A name that ends in the wanted one, as a system call's does, ranks after all typos. */
		if (wanted_length < 4 || !strstr(name, nearest->wanted))
			return;
		distance = limit + length - wanted_length;
	}
	for (int i = 0; i < NEAREST_NAMES; i++) {
		if (nearest->names[i] && !strcmp(nearest->names[i], name))
			return;
		if (nearest->names[i] && nearest->distances[i] <= distance)
			continue;
		for (int j = NEAREST_NAMES - 1; j > i; j--) {
			nearest->names[j] = nearest->names[j - 1];
			nearest->distances[j] = nearest->distances[j - 1];
		}
		nearest->names[i] = name;
		nearest->distances[i] = distance;
		return;
	}
}

const char *nearest_suggestion(struct nearest *nearest)
{
	char *end = nearest->suggestion;

	for (int i = 0; i < NEAREST_NAMES && nearest->names[i]; i++) {
		int last = i == NEAREST_NAMES - 1 || !nearest->names[i + 1];
		const char *separator = last ? " or " : ", ";

		end += sprintf(end, "%s%.128s%s", i ? separator : "; did you mean ",
			       nearest->names[i], last ? "?" : "");
	}
	return nearest->suggestion;
}
