// SPDX-License-Identifier: GPL-2.0
/* An explanation in one screen. */
#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "view/explain/canvas.h"

#define LEAST_HEIGHT 23 /* a classic terminal, less the prompt */
/* What the slowest call takes at least, with the empty line above it. */
#define WORST_LINES 6
#define MOST_DIFFERENCES 2

static void put_summary(struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	uint64_t slow = explanation->slow.calls;

	put(screen, "%s", colour(COLOUR_BOLD));
	put_text(screen, explanation->question->name);
	put(screen, "%s: %s call%s", colour(COLOUR_RESET),
	    format_count((int64_t)explanation->calls).text, plural(explanation->calls));
	if (explanation->incomplete)
		put(screen, ", and %s incomplete",
		    format_count((int64_t)explanation->incomplete).text);
	if (!explanation->typical.calls) {
		put(screen, "\nThere is no other to compare it with. Its %s went to:\n",
		    format_duration(group_duration(&explanation->slow)).text);
		return;
	}
	put(screen, "\nA typical call took %s; the ",
	    format_duration(group_duration(&explanation->typical)).text);
	if (slow == 1)
		put(screen, explanation->by_trigger ? "one that met the trigger" : "slowest");
	else
		put(screen, explanation->by_trigger ? "%s that met the trigger" : "slowest %s",
		    format_count((int64_t)slow).text);
	put(screen, " took %s%s.\n", format_duration(group_duration(&explanation->slow)).text,
	    slow == 1 ? "" : " on average");
}

static void put_differences(struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;

	for (size_t i = 0; i < MIN(explanation->nr_differences, MOST_DIFFERENCES); i++) {
		put(screen, "- ");
		put_text(screen, explanation->differences[i].text);
		put(screen, "\n");
	}
}

void explain_print(struct explanation *explanation)
{
	int height = output_is_terminal() ? MAX(terminal_height() - 1, LEAST_HEIGHT) : LEAST_HEIGHT;
	struct screen screen = {
		.explanation = explanation,
		.recording = explanation->question->source->recording,
		.out = stdout,
		.height = height,
		.width = output_is_terminal() ? MAX(terminal_width(), 80) : 80,
	};

	put_summary(&screen);
	put_differences(&screen);
	put(&screen, "\n");
	put_causes(&screen, height - WORST_LINES - (height - LEAST_HEIGHT) / 2);
	put(&screen, "\n");
	put_worst(&screen, height);
}
