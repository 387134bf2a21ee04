// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"

#include <stdbool.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#include "base/memory.h"

static bool is_printable_ascii(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;
	return !*text;
}

/* Format characters, such as U+202E, are invisible and reorder or hide what is around them. */
static bool is_harmless(ucs4_t character)
{
	return uc_is_print(character) &&
	       !uc_is_general_category_withtable(character, UC_CATEGORY_MASK_Cf);
}

/* Text is UTF-8 whatever the user's locale is, and on a machine that has no locales. */
static char *escape(const char *text, bool keep_controls)
{
	size_t left = strlen(text);
	char *copy = xmalloc(4 * left + 1), *out = copy;

	while (left) {
		ucs4_t character;
		int length = u8_mbtoucr(&character, (const uint8_t *)text, left);

		if (length > 0 && (keep_controls || is_harmless(character))) {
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
	return is_printable_ascii(text) ? xstrdup(text) : escape(text, false);
}

void text_print(FILE *out, const char *text)
{
	char *copy = is_printable_ascii(text) ? NULL : escape(text, false);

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

/* Jansson escapes only the controls below space. It hands over whole characters. */
static int write_escaped(const char *json, size_t size, void *out)
{
	for (const char *end = json + size; json < end;) {
		ucs4_t character;
		int length = u8_mbtouc(&character, (const uint8_t *)json, end - json);
		uint16_t units[2];

		if (character <= '~' || is_harmless(character))
			fwrite_unlocked(json, 1, length, out);
		else
			for (int i = 0, count = u16_uctomb(units, character, 2); i < count; i++)
				fprintf(out, "\\u%04x", units[i]);
		json += length;
	}
	return 0;
}

void json_write(FILE *out, json_t *value, size_t flags)
{
	json_dump_callback(value, write_escaped, out,
			   flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
	json_decref(value);
}

void text_print_json(FILE *out, const char *text)
{
	if (text && is_printable_ascii(text) && !strpbrk(text, "\"\\")) {
		putc('"', out);
		fputs(text, out);
		putc('"', out);
		return;
	}
	json_write(out, json_text(text), 0);
}

void json_print(json_t *value)
{
	json_write(stdout, value, JSON_INDENT(2));
	putchar('\n');
}
