// SPDX-License-Identifier: GPL-2.0
#include "view/top/screen.h"

#include <curses.h>
#include <locale.h>
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/text.h"
#include "view/label.h"

#define COLUMN_WIDTH 9
#define CALLS_WIDTH 11
#define HEADER_LINES 3

/* Where each column ends; 0 for one that has made way for the names. */
struct layout {
	int ends[TOP_NAME];
	int name_start;
};

static const char sort_keys[] = { 'c', 's', 't', '5', '9', 'm', 'n' }; /* by enum top_column */

void top_screen_close(void)
{
	if (!isendwin())
		endwin();
}

void top_screen_open(void)
{
	setlocale(LC_CTYPE, "");
	if (!newterm(NULL, stdout, stdin))
		die("cannot drive a terminal of type '%s'; set TERM, or use --batch",
		    getenv("TERM") ?: "");
	atexit(top_screen_close);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
}

static size_t page_rows(void)
{
	return MAX(LINES - HEADER_LINES, 1);
}

static void sort_by(struct top_screen *screen, enum top_column column)
{
	screen->order = (struct top_order){ .column = column };
	screen->first_row = 0;
}

static void obey(struct top_screen *screen, int key)
{
	const char *sort_key = key <= CHAR_MAX ? memchr(sort_keys, key, sizeof(sort_keys)) : NULL;

	if (sort_key)
		sort_by(screen, sort_key - sort_keys);
	else if (key == '<' || key == KEY_LEFT)
		sort_by(screen, (screen->order.column + TOP_NAME) % (TOP_NAME + 1));
	else if (key == '>' || key == KEY_RIGHT)
		sort_by(screen, (screen->order.column + 1) % (TOP_NAME + 1));
	else if (key == 'r')
		screen->order.reversed = !screen->order.reversed;
	else if (key == ' ')
		screen->paused = !screen->paused;
	else if (key == 'q')
		screen->quit = true;
	else if (key == KEY_DOWN || key == KEY_NPAGE)
		screen->first_row += key == KEY_DOWN ? 1 : page_rows();
	else if (key == KEY_UP || key == KEY_PPAGE)
		screen->first_row -= MIN(screen->first_row, key == KEY_UP ? 1 : page_rows());
	else if (key == KEY_HOME)
		screen->first_row = 0;
	else if (key == ('L' & 0x1f))
		clearok(stdscr, true);
}

bool top_screen_read_keys(struct top_screen *screen)
{
	bool any = false;

	for (int key; (key = getch()) != ERR; any = true)
		obey(screen, key);
	return any;
}

/* Cut at the right edge, where ncurses would go on in the next line. */
static void put(int line, int column, const char *text)
{
	if (column < COLS)
		mvaddnstr(line, column, text, COLS - column);
}

/* Leaves out columns, but never the one that is sorted by, until the longest name fits. */
static struct layout lay_out(enum top_column sorted, int name_width)
{
	static const enum top_column dispensable[] = { TOP_P50, TOP_TOTAL, TOP_MAX, TOP_P99 };
	int room = COLS - (CALLS_WIDTH + (TOP_NAME - 1) * (COLUMN_WIDTH + 1) + 2), end = 0;
	struct layout layout = {};
	unsigned int hidden = 0;

	for (size_t i = 0; i < ARRAY_SIZE(dispensable) && room < name_width; i++) {
		if (dispensable[i] == sorted)
			continue;
		hidden |= 1U << dispensable[i];
		room += COLUMN_WIDTH + 1;
	}
	for (enum top_column column = 0; column < TOP_NAME; column++) {
		if (hidden & 1U << column)
			continue;
		end += column == TOP_CALLS ? CALLS_WIDTH : COLUMN_WIDTH + 1;
		layout.ends[column] = end;
	}
	layout.name_start = end + 2;
	return layout;
}

static void put_cell(const struct layout *layout, int line, enum top_column column,
		     const char *text)
{
	if (column == TOP_NAME)
		put(line, layout->name_start, text);
	else if (layout->ends[column])
		put(line, MAX(layout->ends[column] - (int)strlen(text), 0), text);
}

static void draw_header(const struct top_screen *screen, const struct layout *layout,
			const struct top_sample *sample)
{
	char *summary = xasprintf("xtrace top: %s calls/s in %zu %s%s, %s events lost, by %s%s%s",
				  format_count((int64_t)sample->calls_per_second).text,
				  sample->nr_rows, sample->grouping->nr_keys ? "row" : "function",
				  plural(sample->nr_rows),
				  format_count((int64_t)sample->recording->lost).text,
				  top_column_name(screen->order.column),
				  screen->order.reversed ? ", reversed" : "",
				  screen->paused ? ", paused" : "");

	put(0, 0, summary);
	free(summary);
	if (sample->dropped && getcury(stdscr) == 0)
		printw(", %zu dropped", sample->dropped);
	attrset(A_DIM);
	put(1, 0, "sort: c s t 5 9 m n or < >   r reverse   space pause   q quit");
	attrset(A_REVERSE);
	mvhline(2, 0, ' ' | A_REVERSE, COLS);
	for (enum top_column column = 0; column <= TOP_NAME; column++) {
		attrset(column == screen->order.column ? A_BOLD | A_UNDERLINE : A_REVERSE);
		put_cell(layout, 2, column, top_column_title(column));
	}
	attrset(A_NORMAL);
}

/* The function, its keys and their sum. The caller frees it. */
static char *label_of(const struct top_sample *sample, const struct top_row *row)
{
	const struct grouping *grouping = sample->grouping;
	char *label = xstrdup(function_label(sample->recording, row->function)), *longer;

	for (size_t i = 0; i < grouping->nr_keys + !!grouping->sum; i++) {
		if (i < grouping->nr_keys)
			longer = xasprintf("%s  %s", label, row->group->texts[i] ?: "?");
		else
			longer = xasprintf("%s  sum %s", label, format_count(row->group->sum).text);
		free(label);
		label = longer;
	}
	longer = text_printable(label);
	free(label);
	return longer;
}

static void draw_row(const struct layout *layout, int line, const struct top_sample *sample,
		     const struct top_row *row)
{
	char *label = label_of(sample, row);

	put_cell(layout, line, TOP_CALLS, format_count((int64_t)row->values[TOP_CALLS]).text);
	for (enum top_column column = TOP_SELF; column < TOP_NAME; column++)
		put_cell(layout, line, column, format_duration((int64_t)row->values[column]).text);
	put_cell(layout, line, TOP_NAME, label);
	free(label);
}

void top_screen_draw(struct top_screen *screen, struct top_sample *sample)
{
	size_t shown = MIN(sample->nr_rows, page_rows());
	struct layout layout;
	int widest = 0;

	top_sample_sort(sample, screen->order);
	screen->first_row = MIN(screen->first_row, sample->nr_rows - shown);
	for (size_t i = screen->first_row; i < screen->first_row + shown; i++) {
		char *label = label_of(sample, &sample->rows[i]);

		widest = MAX(widest, text_width(label));
		free(label);
	}
	layout = lay_out(screen->order.column, widest);
	erase();
	draw_header(screen, &layout, sample);
	for (size_t i = 0; i < shown; i++)
		draw_row(&layout, HEADER_LINES + (int)i, sample,
			 &sample->rows[screen->first_row + i]);
	refresh();
}
