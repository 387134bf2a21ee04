// SPDX-License-Identifier: GPL-2.0
#include "record/interrupts.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xtrace/record.h>

#define IRQ_DIRECTORY "/sys/kernel/irq/"

static void name_one(struct recording *recording, const char *path)
{
	uint32_t number = strtoul(path + strlen(IRQ_DIRECTORY), NULL, 10);
	FILE *file = fopen(path, "re");
	char handlers[128];

	if (!file)
		return;
	if (fgets(handlers, sizeof(handlers), file) && *handlers != '\n') {
		handlers[strcspn(handlers, "\n")] = '\0';
		recording_name_interrupt(recording, XTRACE_INTERRUPT(XTRACE_IRQ_DEVICE, number),
					 handlers);
	}
	fclose(file);
}

void interrupts_name(struct recording *recording)
{
	glob_t found;

	if (glob(IRQ_DIRECTORY "*/actions", GLOB_NOSORT, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		name_one(recording, found.gl_pathv[i]);
	globfree(&found);
}
