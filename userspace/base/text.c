// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"

#include <stdbool.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#include "base/memory.h"

static bool is_plain(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;
	return !*text;
}

/* Text is UTF-8 whatever the user's locale is, and on a machine that has no locales. */
static char *escape(const char *text, bool keep_controls)
{
	size_t left = strlen(text);
	char *copy = xmalloc(4 * left + 1), *out = copy;

	while (left) {
		ucs4_t character;
		int length = u8_mbtoucr(&character, (const uint8_t *)text, left);

		if (length > 0 && (keep_controls || uc_is_print(character))) {
			out = mempcpy(out, text, length);
		} else {
			out += sprintf(out, "\\x%02x", (unsigned char)*text);
			length = 1;
		}
		text += length;
		left -= length;
	}
	*out = '\0';
	return copy;
}

char *text_printable(const char *text)
{
	return is_plain(text) ? xstrdup(text) : escape(text, false);
}

void text_print(FILE *out, const char *text)
{
	char *copy = is_plain(text) ? NULL : escape(text, false);

	fputs(copy ?: text, out);
	free(copy);
}

int text_width(const char *printable)
{
	return u8_strwidth((const uint8_t *)printable, "UTF-8");
}

void text_print_csv(FILE *out, const char *text)
{
	char *copy = text_printable(text);
	bool quoted = strpbrk(copy, ",;\"");
	char first = copy[strspn(copy, " ")];

	if (quoted)
		fputc('"', out);
	if (first && strchr("=+-@", first))
		fputc('\'', out);
	for (const char *next = copy; *next; next++) {
		if (*next == '"')
			fputc('"', out);
		fputc(*next, out);
	}
	if (quoted)
		fputc('"', out);
	free(copy);
}

json_t *json_text(const char *text)
{
	json_t *string = text ? json_string(text) : json_null();
	char *copy;

	if (string || !text)
		return string;
	copy = escape(text, true);
	string = json_string(copy);
	free(copy);
	return string;
}

void text_print_json(FILE *out, const char *text)
{
	json_t *string;

	if (text && is_plain(text) && !strpbrk(text, "\"\\")) {
		putc('"', out);
		fputs(text, out);
		putc('"', out);
		return;
	}
	string = json_text(text);
	json_dumpf(string, out, JSON_ENCODE_ANY);
	json_decref(string);
}

void json_print(json_t *value)
{
	json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
	putchar('\n');
	json_decref(value);
}
