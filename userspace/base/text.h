/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Text that came from users, tasks or files, written so that it stays text. It may
 * hold any bytes: those that are not UTF-8 are shown as \xNN.
 */
#ifndef XTRACE_BASE_TEXT_H
#define XTRACE_BASE_TEXT_H

#include <jansson.h>
#include <stdio.h>

/* For a terminal: control and format characters become \xNN too. The caller frees the copy. */
char *text_printable(const char *text);
void text_print(FILE *out, const char *text);
/* The columns that printable text takes. */
int text_width(const char *printable);

/* A field as in RFC 4180. What a spreadsheet would run as a formula gets a ' before it. */
void text_print_csv(FILE *out, const char *text);

/* A JSON string, or null for NULL. */
void text_print_json(FILE *out, const char *text);
json_t *json_text(const char *text);
/* json_dumpf(), but safe for a terminal too. It releases @value. */
void json_write(FILE *out, json_t *value, size_t flags);

/* Prints @value, indented and with a newline, on standard output, and releases it. */
void json_print(json_t *value);

#endif
