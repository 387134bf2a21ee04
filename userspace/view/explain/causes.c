// SPDX-License-Identifier: GPL-2.0
/* The causes on the screen, each with those that it waited for, the most time first. */
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "view/explain/canvas.h"

#define MOST_CAUSES 5
/* A cause that is this many times smaller than the first leaves its lines to the tree. */
#define MINOR_CAUSE 25
/* And a link that is this many times smaller than the chief has none. */
#define MINOR_LINK 8
#define LINK_COLUMN 13

/* How much is shown of a cause: the most lines of each path, and the most links. */
struct detail {
	int path_lines, links, link_lines;
};

/* It is a handler's outer calls that say what it is for. */
static void put_link_path(struct screen *screen, const struct link *link, int most_lines)
{
	struct path_layout layout = { screen->recording, LINK_COLUMN, screen->width };
	static const struct recorded_function more = { .label = "...", .distinct_name = "..." };
	struct path path = {};

	if (!link->path.length || !most_lines)
		return;
	for (size_t i = 0; i < link->path.length; i++)
		path_append(&path, link->path.functions[i]);
	while (actor_is_interrupt(&link->actor) && path.length > 2 &&
	       path_print(NULL, &path, &layout) > most_lines)
		path.functions[--path.length - 1] = &more;
	put(screen, "%*s", LINK_COLUMN, "");
	put_path(screen, &path, LINK_COLUMN, most_lines);
	path_clear(&path);
}

static void put_link(struct screen *screen, const struct cause *cause, const struct link *link,
		     int most_lines)
{
	put(screen, "   %8s  ", format_duration(link->extra).text);
	if (actor_is_idle(&link->actor)) {
		put(screen, "the CPU was idle\n");
		return;
	}
	if (actor_is_interrupt(&link->actor))
		put(screen, "until ");
	put_actor(screen, &link->actor);
	if (cause->state == STATE_RUNNABLE) {
		put(screen, " had the CPU");
	} else if (!actor_is_interrupt(&link->actor)) {
		put(screen, " was ");
		put_state(screen, link->actor.state);
	}
	put(screen, "\n");
	put_link_path(screen, link, most_lines);
}

/* What the chief waited for in its turn: the last link, if that has taken no time from it. */
static void put_root(struct screen *screen, const struct chain *chain, const struct link *chief,
		     int most_lines)
{
	const struct link *root = &chain->links[chain->length - 1];
	bool woke_it = chief->actor.state == STATE_SLEEPING && actor_is_interrupt(&root->actor);
	bool kept_it = chief->actor.state == STATE_RUNNABLE && root->actor.state == STATE_RUNNING;

	if ((!woke_it && !kept_it) || root->through < chief->extra / 2)
		return;
	put(screen, "%*s%s", LINK_COLUMN, "", woke_it ? "until " : "while ");
	put_actor(screen, &root->actor);
	put(screen, woke_it ? "\n" : " had the CPU\n");
	put_link_path(screen, root, most_lines);
}

static bool is_first_of_its_actor(const struct chain *chain, const struct link *link)
{
	const struct link *other = chain->links;

	while (!actors_are_one(&other->actor, &link->actor) || other->through < link->through)
		other++;
	return other == link;
}

/* In the order in which the wake-up went from one to the next, as far as one line takes it. */
static void put_passers(struct screen *screen, const struct chain *chain, const struct link *chief)
{
	int column = LINK_COLUMN + (int)strlen("passed on by"), left_out = 0, shown = 0;

	for (size_t i = chief - chain->links; i--;) {
		const struct link *link = &chain->links[i];
		char text[PAUSE_CAUSE_SIZE], *label;

		if (link->through - link->extra < chief->extra / 2 ||
		    actors_are_one(&link->actor, &chief->actor) ||
		    !is_first_of_its_actor(chain, link))
			continue;
		label = text_printable(actor_label(screen->recording, &link->actor, text));
		column += text_width(label) + 2;
		if (shown && column > screen->width - (int)strlen(" and 99 more"))
			left_out++;
		else if (shown++)
			put(screen, ", %s", label);
		else
			put(screen, "%*spassed on by %s", LINK_COLUMN, "", label);
		free(label);
	}
	if (left_out)
		put(screen, " and %d more", left_out);
	if (shown)
		put(screen, "\n");
}

/* The link with most time of those that come after @last in that order. */
static const struct link *next_heaviest(const struct chain *chain, const struct link *last)
{
	const struct link *next = NULL;

	for (const struct link *link = chain->links; link < chain->links + chain->length; link++)
		if (link->extra < last->extra && (!next || link->extra > next->extra))
			next = link;
	return next;
}

static void put_chain(struct screen *screen, const struct cause *cause, struct detail detail)
{
	const struct chain *chain = &cause->chain;
	const struct link *chief = chain_chief(chain), *link = chief;

	/* The cause's own line has said it all. */
	if (!chief || !chief->extra || !detail.links ||
	    (chain->length == 1 && actor_is_interrupt(&chief->actor) && !chief->path.length))
		return;
	put_link(screen, cause, chief, detail.link_lines);
	if (cause->state == STATE_SLEEPING) {
		put_root(screen, chain, chief, detail.link_lines);
		put_passers(screen, chain, chief);
	}
	while (--detail.links && (link = next_heaviest(chain, link)) &&
	       link->extra > chief->extra / MINOR_LINK)
		put_link(screen, cause, link, MIN(detail.link_lines, 1));
}

static void put_cause(struct screen *screen, size_t rank, struct detail detail)
{
	const struct explanation *explanation = screen->explanation;
	const struct cause *cause = &explanation->causes[rank];
	const struct recorded_function *innermost = path_innermost(&cause->path);
	const struct actor *waker = culprits_chief(cause->culprits, ROLE_WAKER, NULL);
	const struct link *chief = chain_chief(&cause->chain);
	int before;

	put(screen, "%zu. %s+%s%s (%d%%) ", rank + 1, colour(COLOUR_BOLD),
	    format_duration(cause->extra).text, colour(COLOUR_RESET), cause->percent);
	put_state(screen, cause->state);
	if (waker && chief && chief->extra > cause->extra / MINOR_LINK &&
	    !actors_are_one(waker, &chief->actor)) {
		put(screen, ", waiting for ");
		put_actor(screen, &chief->actor);
	} else {
		put_culprit(screen, cause->state, cause->culprits);
	}
	put(screen, "%s\n   ", cause->remainder ? ", elsewhere in" : "");
	put_path(screen, &cause->path, 3, detail.path_lines);
	if (explanation->question->with_source && innermost->file) {
		put(screen, "   ");
		put_text(screen, innermost->file);
		put(screen, ":%u\n", innermost->line);
	}
	before = screen->lines;
	put_chain(screen, cause, detail);
	screen->link_lines += screen->lines - before;
}

/* Returns false, having put nothing, if it is not the first and does not fit. */
static bool put_fitted_cause(struct screen *screen, size_t rank, int last_line)
{
	static const struct detail details[] = {
		{ 4, 3, 3 }, { 2, 3, 3 }, { 2, 2, 3 }, { 2, 3, 2 },
		{ 2, 2, 1 }, { 1, 1, 1 }, { 1, 1, 0 },
	};
	size_t first = rank ? 4 : 0;

	for (size_t i = first; i < ARRAY_SIZE(details); i++) {
		struct screen trial = *screen;
		bool fits;

		trial.out = NULL;
		put_cause(&trial, rank, details[i]);
		/* Only chains may take more than half of the screen. */
		fits = trial.lines <= last_line &&
		       (!rank || trial.lines - trial.link_lines <= screen->height / 2);
		if (fits || (!rank && i + 1 == ARRAY_SIZE(details))) {
			put_cause(screen, rank, details[i]);
			return true;
		}
	}
	return false;
}

void put_causes(struct screen *screen, int last_line)
{
	const struct cause *causes = screen->explanation->causes;
	size_t count = screen->explanation->nr_causes, shown = 0;
	int rest = 100;

	while (shown < MIN(count, MOST_CAUSES) &&
	       causes[shown].extra >= causes->extra / MINOR_CAUSE) {
		/* A second cause that rivals the first needs lines too. */
		int spared = !shown && count > 1 && causes[1].extra > causes->extra / 3 ? 3 : 0;

		if (!put_fitted_cause(screen, shown, last_line - 1 - spared))
			break;
		rest -= causes[shown++].percent;
	}
	if (!count)
		put(screen, "Nothing sets them apart.\n");
	else if (shown < count)
		put(screen, "%s   and the rest (%d%%), with %zu smaller, which --json lists%s\n",
		    colour(COLOUR_DIM), rest, count - shown, colour(COLOUR_RESET));
	else if (rest > 0)
		put(screen, "%s   and the rest (%d%%), spread thinly%s\n", colour(COLOUR_DIM), rest,
		    colour(COLOUR_RESET));
}
