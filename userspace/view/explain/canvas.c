// SPDX-License-Identifier: GPL-2.0
#include "view/explain/canvas.h"

#include <stdarg.h>

#include "base/terminal.h"
#include "base/text.h"

void put(struct screen *screen, const char *format, ...)
{
	va_list arguments;

	for (const char *next = format; *next; next++)
		screen->lines += *next == '\n';
	va_start(arguments, format);
	if (screen->out)
		vfprintf(screen->out, format, arguments);
	va_end(arguments);
}

void put_text(struct screen *screen, const char *text)
{
	if (screen->out)
		text_print(screen->out, text);
}

void put_path(struct screen *screen, const struct path *path, int indent, int most_lines)
{
	struct path_layout layout = { screen->recording, indent, screen->width, most_lines };

	screen->lines += path_print(screen->out, path, &layout);
}

void put_actor(struct screen *screen, const struct actor *actor)
{
	char text[PAUSE_CAUSE_SIZE];

	put_text(screen, actor_label(screen->recording, actor, text));
}

void put_state(struct screen *screen, enum state state)
{
	static const enum colour colours[NR_STATES] = {
		[STATE_RUNNING] = COLOUR_RED,	  [STATE_SLEEPING] = COLOUR_BLUE,
		[STATE_RUNNABLE] = COLOUR_YELLOW, [STATE_INTERRUPT] = COLOUR_GREEN,
		[STATE_UNKNOWN] = COLOUR_DIM,
	};

	put(screen, "%s%s%s", colour(colours[state]), state_name(state), colour(COLOUR_RESET));
}

void put_culprit(struct screen *screen, enum state state, const struct culprit *culprits)
{
	enum role role = state == STATE_SLEEPING ? ROLE_WAKER : ROLE_INTERRUPTED;
	int percent;
	const struct actor *chief = culprits_chief(culprits, role, &percent);

	if (state == STATE_RUNNABLE)
		put(screen, ", waiting for a CPU");
	else if (state == STATE_UNKNOWN)
		put(screen, ": overwritten; a larger -m keeps more");
	if (!chief || (state != STATE_SLEEPING && state != STATE_INTERRUPT))
		return;
	put(screen, state == STATE_SLEEPING ? ", woken by " : ": ");
	put_actor(screen, chief);
	if (percent < 90)
		put(screen, " and others");
}
