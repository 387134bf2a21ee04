/* SPDX-License-Identifier: GPL-2.0 */
/* Names the return addresses that STACK records have, while their modules are there. */
#ifndef XTRACE_RECORD_CALLERS_H
#define XTRACE_RECORD_CALLERS_H

#include <xtrace/record.h>

#include "file/recording.h"
#include "symbols/kallsyms.h"

struct callers {
	bool wanted;
	bool are_fresh;		 /* to be cleared whenever modules may have come */
	struct kallsyms symbols; /* of text, by address */
	char *modules;		 /* /proc/modules as it was when they were read */
};

/* Ends the program if the kernel hides its addresses. */
void callers_open(struct callers *callers);
void callers_name(struct callers *callers, const struct xtrace_chunk *chunk,
		  struct recording *recording);
void callers_close(struct callers *callers);

#endif
