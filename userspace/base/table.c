// SPDX-License-Identifier: GPL-2.0
#include "base/table.h"

#include <inttypes.h>
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/terminal.h"
#include "base/text.h"

/* A longer cell pushes the rest of its own row aside, instead of widening every row. */
#define WIDEST_COLUMN 56

struct cell {
	char *text;
	int64_t number;
	bool is_null;
};

struct table {
	const struct column *columns;
	struct cell *cells;
	size_t nr_columns, nr_cells;
};

#define for_each_row(row, table)                                                         \
	for (size_t row##_at = 0; row##_at + (table)->nr_columns <= (table)->nr_cells && \
				  ((row) = (table)->cells + row##_at);                   \
	     row##_at += (table)->nr_columns)

struct table *table_new(const struct column *columns, size_t nr_columns)
{
	return xmemdup(&(struct table){ .columns = columns, .nr_columns = nr_columns },
		       sizeof(struct table));
}

void table_free(struct table *table)
{
	for (size_t i = 0; i < table->nr_cells; i++)
		free(table->cells[i].text);
	free(table->cells);
	free(table);
}

void table_add_null(struct table *table)
{
	ARRAY_APPEND(table->cells, table->nr_cells)->is_null = true;
}

void table_add_text(struct table *table, const char *text)
{
	if (text)
		ARRAY_APPEND(table->cells, table->nr_cells)->text = xstrdup(text);
	else
		table_add_null(table);
}

void table_add_number(struct table *table, int64_t number)
{
	ARRAY_APPEND(table->cells, table->nr_cells)->number = number;
}

static double percent(const struct cell *cell)
{
	return (double)cell->number * 100 / PARTS_PER_WHOLE;
}

static char *cell_for_people(const struct cell *cell, enum column_type type)
{
	if (cell->is_null)
		return xstrdup(type == COLUMN_TEXT ? "" : "-");
	if (cell->text)
		return text_printable(cell->text);
	switch (type) {
	case COLUMN_COUNT:
		return xstrdup(format_count(cell->number).text);
	case COLUMN_DURATION:
		return xstrdup(format_duration(cell->number).text);
	case COLUMN_SIZE:
		return xstrdup(format_size(cell->number).text);
	case COLUMN_PERCENT:
		return xasprintf("%.1f%%", percent(cell));
	case COLUMN_BOOLEAN:
		return xstrdup(cell->number ? "yes" : "no");
	default:
		return xasprintf("%" PRId64, cell->number);
	}
}

/* Padding is owed until text follows it, so that no line ends in spaces. */
static void print_line(const struct table *table, const int *widths, const struct cell *row)
{
	int owed = 0;

	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct column *column = &table->columns[i];
		bool left = column->type == COLUMN_TEXT || column->type == COLUMN_BOOLEAN;
		char *text;
		int padding;

		if (!column->title)
			continue;
		text = row ? cell_for_people(&row[i], column->type) : xstrdup(column->title);
		padding = MAX(widths[i] - text_width(text), 0);
		owed += left ? 0 : padding;
		if (*text) {
			printf("%*s%s", owed, "", text);
			owed = 0;
		}
		owed += 2 + (left ? padding : 0);
		free(text);
	}
}

static void print_for_people(const struct table *table)
{
	int *widths = xcalloc(table->nr_columns, sizeof(*widths));
	const struct cell *row;

	for (size_t i = 0; i < table->nr_columns; i++) {
		if (!table->columns[i].title)
			continue;
		widths[i] = text_width(table->columns[i].title);
		for_each_row(row, table) {
			char *text = cell_for_people(&row[i], table->columns[i].type);
			int width = MIN(text_width(text), WIDEST_COLUMN);

			widths[i] = MAX(widths[i], width);
			free(text);
		}
	}
	fputs(colour(COLOUR_BOLD), stdout);
	print_line(table, widths, NULL);
	puts(colour(COLOUR_RESET));
	for_each_row(row, table) {
		print_line(table, widths, row);
		putchar('\n');
	}
	free(widths);
}

static void print_csv_cell(const struct cell *cell, enum column_type type)
{
	if (cell->is_null)
		return;
	if (cell->text)
		text_print_csv(stdout, cell->text);
	else if (type == COLUMN_BOOLEAN)
		fputs(cell->number ? "true" : "false", stdout);
	else if (type == COLUMN_PERCENT)
		printf("%.4f", percent(cell));
	else
		printf("%" PRId64, cell->number);
}

static void print_csv_line(const struct table *table, const struct cell *row)
{
	const char *separator = "";

	for (size_t i = 0; i < table->nr_columns; i++) {
		if (!table->columns[i].key)
			continue;
		fputs(separator, stdout);
		separator = ",";
		if (row)
			print_csv_cell(&row[i], table->columns[i].type);
		else
			fputs(table->columns[i].key, stdout);
	}
	putchar('\n');
}

static json_t *cell_json(const struct cell *cell, enum column_type type)
{
	if (type == COLUMN_JSON && cell->text)
		return json_loads(cell->text, 0, NULL) ?:
			       json_loads(cell->text, JSON_DECODE_INT_AS_REAL, NULL);
	if (cell->is_null || cell->text)
		return json_text(cell->text);
	if (type == COLUMN_BOOLEAN)
		return json_boolean(cell->number);
	return type == COLUMN_PERCENT ? json_real(percent(cell)) : json_integer(cell->number);
}

static json_t *row_json(const struct table *table, const struct cell *row)
{
	json_t *object = json_object();

	for (size_t i = 0; i < table->nr_columns; i++)
		if (table->columns[i].key)
			json_object_set_new_nocheck(object, table->columns[i].key,
						    cell_json(&row[i], table->columns[i].type));
	return object;
}

json_t *table_json(const struct table *table)
{
	json_t *array = json_array();
	const struct cell *row;

	for_each_row(row, table)
		json_array_append_new(array, row_json(table, row));
	return array;
}

/* A row at a time, so that a long table is never in memory as JSON. */
static void print_json(const struct table *table)
{
	const struct cell *row;

	putchar('[');
	for_each_row(row, table) {
		fputs(row == table->cells ? "\n  " : ",\n  ", stdout);
		json_write(stdout, row_json(table, row), 0);
	}
	puts(table->nr_cells ? "\n]" : "]");
}

void table_print_csv_rows(const struct table *table)
{
	const struct cell *row;

	for_each_row(row, table)
		print_csv_line(table, row);
}

void table_print(const struct table *table, enum output_format format)
{
	if (format == OUTPUT_TEXT) {
		print_for_people(table);
	} else if (format == OUTPUT_JSON) {
		print_json(table);
	} else {
		print_csv_line(table, NULL);
		table_print_csv_rows(table);
	}
}

void summary_print(json_t *object, enum output_format format)
{
	struct column *columns, *column;
	struct table *table;
	const char *key;
	json_t *value;

	if (format == OUTPUT_JSON) {
		json_print(object);
		return;
	}
	column = columns = xcalloc(json_object_size(object), sizeof(*columns));
	table = table_new(columns, json_object_size(object));
	json_object_foreach(object, key, value) {
		*column++ = (struct column){ key, key, COLUMN_NUMBER };
		if (json_is_array(value))
			table_add_number(table, (int64_t)json_array_size(value));
		else if (json_is_integer(value))
			table_add_number(table, json_integer_value(value));
		else
			table_add_text(table, json_string_value(value));
	}
	table_print(table, format);
	table_free(table);
	free(columns);
	json_decref(object);
}
