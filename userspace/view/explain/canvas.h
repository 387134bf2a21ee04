/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An explanation takes one screen. Each part is laid out with no output first, to learn how many
 * lines it would take, and is folded further until it fits.
 */
#ifndef XTRACE_VIEW_EXPLAIN_CANVAS_H
#define XTRACE_VIEW_EXPLAIN_CANVAS_H

#include "view/explain/explain.h"

struct screen {
	struct explanation *explanation;
	const struct recording *recording;
	FILE *out; /* NULL while only counting */
	int width, height;
	int lines;	/* so far */
	int link_lines; /* those of them that chains have taken */
	/* How the worst call is folded. */
	uint64_t least;
	int chain_lines; /* the most that a run of callees may take; 0 for a line each */
};

PRINTF_LIKE(2) void put(struct screen *screen, const char *format, ...);
void put_text(struct screen *screen, const char *text);
void put_actor(struct screen *screen, const struct actor *actor);
void put_path(struct screen *screen, const struct path *path, int indent, int most_lines);
void put_state(struct screen *screen, enum state state);
/* Who ended that time, or what filled it. */
void put_culprit(struct screen *screen, enum state state, const struct culprit *culprits);

/* The parts. Each ends by @last_line, if it can. */
void put_causes(struct screen *screen, int last_line);
void put_worst(struct screen *screen, int last_line);

#endif
