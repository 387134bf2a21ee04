// SPDX-License-Identifier: GPL-2.0
/* Fills in the texts that struct parameter describes. */
#include <arpa/inet.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "decode/value.h"

#define MINOR_BITS 20

struct words {
	const struct recorded_function *function;
	const struct capture *planned;
	int next;
	bool unread;
};

static struct value take(struct words *words, enum type_kind kind)
{
	static const struct value_type number = { "", TYPE_UNSIGNED, sizeof(uint64_t) };
	static const struct value_type string = { "", TYPE_STRING, sizeof(uint64_t) };
	struct parameter parameter = { "", kind == TYPE_STRING ? &string : &number, words->next++ };
	struct value value = value_planned(words->function, words->planned, &parameter);

	words->unread |= !value.captured || (kind == TYPE_STRING && !value.string);
	return value;
}

static uint64_t take_number(struct words *words)
{
	return take(words, TYPE_UNSIGNED).bits;
}

static void print_address(FILE *out, struct words *words)
{
	uint64_t family = take_number(words), ipv4 = take_number(words), ipv6[2], port;
	char text[INET6_ADDRSTRLEN];

	ipv6[0] = take_number(words);
	ipv6[1] = take_number(words);
	port = take_number(words);
	if (family == AF_INET)
		fprintf(out, "%s:%" PRIu64, inet_ntop(AF_INET, &ipv4, text, sizeof(text)), port);
	else if (family == AF_INET6)
		fprintf(out, "[%s]:%" PRIu64, inet_ntop(AF_INET6, ipv6, text, sizeof(text)), port);
	else
		words->unread = true;
}

static void print_field(FILE *out, char letter, struct words *words)
{
	struct value value;

	if (letter == 'A') {
		print_address(out, words);
		return;
	}
	value = take(words, letter == 's' ? TYPE_STRING : TYPE_UNSIGNED);
	if (letter == 's')
		fprintf(out, "%.*s%s", (int)value.length, value.string ?: "",
			value.cut ? "..." : "");
	else if (letter == 'D')
		fprintf(out, "%" PRIu64 ":%" PRIu64, value.bits >> MINOR_BITS,
			value.bits % (1 << MINOR_BITS));
	else
		fprintf(out, "%" PRIu64, value.bits);
}

char *value_text(const struct recorded_function *function, const struct capture *planned,
		 unsigned int index)
{
	const struct parameter *parameter = function->prototype ?
						    &function->prototype->parameters[index] :
						    NULL;
	struct words words = { function, planned };
	size_t size;
	char *text;
	FILE *out;

	if (!planned || !parameter || !parameter->text)
		return NULL;
	out = open_memstream(&text, &size);
	if (!out)
		die("out of memory");
	words.next = parameter->text_word;
	for (const char *at = parameter->text; *at; at++) {
		if (*at == '%' && at[1])
			print_field(out, *++at, &words);
		else
			putc(*at, out);
	}
	if (fclose(out))
		die("out of memory");
	if (!words.unread && size)
		return text;
	free(text);
	return NULL;
}
