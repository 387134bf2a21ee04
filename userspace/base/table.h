/* SPDX-License-Identifier: GPL-2.0 */
/* One table, printed for people, as CSV or as JSON. */
#ifndef XTRACE_BASE_TABLE_H
#define XTRACE_BASE_TABLE_H

#include <jansson.h>
#include <stdint.h>

enum output_format {
	OUTPUT_TEXT,
	OUTPUT_CSV,
	OUTPUT_JSON,
};

enum column_type {
	COLUMN_TEXT,
	COLUMN_NUMBER, /* an id: no separators */
	COLUMN_COUNT,
	COLUMN_DURATION, /* nanoseconds */
	COLUMN_SIZE,	 /* bytes */
	COLUMN_PERCENT,	 /* given in parts of a million, printed as a percentage */
	COLUMN_BOOLEAN,
	COLUMN_JSON, /* text that is an object of JSON, and only for that format */
};

struct column {
	const char *key;   /* in CSV and JSON; NULL leaves it out of them */
	const char *title; /* for people; NULL leaves it out for them */
	enum column_type type;
};

struct table;

/* @columns must outlive the table. */
struct table *table_new(const struct column *columns, size_t nr_columns);
void table_free(struct table *table);

/* Cells are added left to right, row after row. Text is copied; NULL is a null cell. */
void table_add_text(struct table *table, const char *text);
void table_add_number(struct table *table, int64_t number);
void table_add_null(struct table *table);

/* On standard output. As JSON it is an array with an object for each row. */
void table_print(const struct table *table, enum output_format format);
/* As CSV with no header, to go on from an earlier table. */
void table_print_csv_rows(const struct table *table);
/* The JSON array, to be part of a larger document. */
json_t *table_json(const struct table *table);

/*
 * Prints one flat object as JSON, or as CSV with one row, where an array stands as its
 * length. It releases @object.
 */
void summary_print(json_t *object, enum output_format format);

#endif
