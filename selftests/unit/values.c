// SPDX-License-Identifier: GPL-2.0
/* A value is right, or says that it was not captured. */
#include <kselftest_harness.h>

#include "base/memory.h"
#include "decode/value.h"
#include "file/builder.h"

#define NOISE 0xdeadbeef00000000ULL /* what a register holds beyond a narrow type */
#define ALL_READ 3

static const struct value_type int_type = { "int", TYPE_SIGNED, 4 };
static const struct value_type long_type = { "long", TYPE_SIGNED, 8 };
static const struct value_type u8_type = { "u8", TYPE_UNSIGNED, 1 };
static const struct value_type ulong_type = { "unsigned long", TYPE_UNSIGNED, 8 };
static const struct value_type bool_type = { "bool", TYPE_BOOL, 1 };
static const struct value_type pointer_type = { "void *", TYPE_POINTER, 8 };
static const struct value_type narrow_pointer_type = { "void *", TYPE_POINTER, 4 };
static const struct value_type long_long_type = { "long long", TYPE_SIGNED, 8 };
static const struct value_type string_type = { "char *", TYPE_STRING, 8 };
static const struct value_type opaque_type = { "__int128", TYPE_OPAQUE, 16 };
static const struct value_type enum_type = { "enum way", TYPE_SIGNED_ENUM, 4, 1,
					     &(const struct type_member){ "BACK", -2 } };
static const struct type_member fields[] = {
	{ "low", 0, &int_type, 0, 0 },
	{ "bits", 0, &int_type, 35, 3 },
	{ "high", 0, &long_type, 64, 0 },
};
static const struct value_type struct_type = { "struct s", TYPE_STRUCT, 16, 3, fields };

static const struct example {
	const struct value_type *type;
	bool is_result;
	uint64_t words[2];
	const char *text, *json;
	uint32_t unread; /* a bit for each word */
	const char *string;
	unsigned int word_size; /* if not 8 */
} examples[] = {
	{ &int_type, false, { NOISE | 0xfffffffe }, "-2", "-2" },
	{ &int_type, true, { NOISE | 0xfffffffe }, "-ENOENT", "-2" },
	{ &int_type, true, { 0xffffffff }, "-1 (-EPERM)", "-1" },
	{ &long_type, true, { -512 }, "-ERESTARTSYS", "-512" },
	{ &long_type, true, { 0xfffffffe }, "4294967294", "4294967294" },
	{ &long_type, true, { -5000 }, "-5000", "-5000" },
	{ &u8_type, false, { 0x1ff }, "255", "255" },
	{ &ulong_type, true, { -1 }, "0xffffffffffffffff", "18446744073709551615" },
	{ &bool_type, false, { 0x100 }, "false", "false" },
	{ &enum_type, true, { NOISE | 0xfffffffe }, "BACK", "-2" },
	{ &enum_type, false, { 5 }, "5", "5" },
	{ &pointer_type, false, { 0 }, "NULL", "\"0x0\"" },
	{ &pointer_type, true, { -12 }, "ERR_PTR(-ENOMEM)", "\"0xfffffffffffffff4\"" },
	{ &string_type,
	  false,
	  { 0x1000 },
	  "\"a\\\"\\n\\x1b\"",
	  "\"a\\\"\\n\\u001B\"",
	  0,
	  "a\"\n\033" },
	{ &string_type, false, { 0x1000 }, "0x1000", "null" },
	{ &opaque_type, false, { 1, 2 }, "?", "null" },
	{ &int_type, false, { 7 }, "?", "null", 1 },
	{ &struct_type,
	  false,
	  { 6ULL << 35 | 1, 9 },
	  "{low=1, bits=-2, high=9}",
	  "{\"low\":1,\"bits\":-2,\"high\":9}" },
	{ &struct_type,
	  false,
	  { 1, 9 },
	  "{low=1, bits=0, high=?}",
	  "{\"low\":1,\"bits\":0,\"high\":null}",
	  2 },
	{ NULL, false, { 0xfffffffe }, "0xfffffffe", "4294967294" },
	{ NULL, true, { 0xfffffffe }, "0xfffffffe (-ENOENT)", "4294967294" },
	{ &narrow_pointer_type,
	  true,
	  { NOISE | 0xfffffff4 },
	  "ERR_PTR(-ENOMEM)",
	  "\"0xfffffff4\"",
	  .word_size = 4 },
	{ &narrow_pointer_type,
	  false,
	  { 0xc0001000 },
	  "0xc0001000",
	  "\"0xc0001000\"",
	  .word_size = 4 },
	{ &long_long_type,
	  false,
	  { NOISE | 2, NOISE | 1 },
	  "4294967298",
	  "4294967298",
	  .word_size = 4 },
	{ &long_long_type, false, { 2, 1 }, "?", "null", 2, .word_size = 4 },
	{ NULL, false, { NOISE | 7 }, "0x7", "7", .word_size = 4 },
};

static struct capture *capture_of(const struct example *example)
{
	struct capture *capture;
	union chunk_buffer buffer;
	size_t nr_slots;

	chunk_begin(&buffer, &(struct xtrace_chunk){});
	chunk_add_sized(&buffer, 0, example->is_result ? XTRACE_KIND_RESULT : XTRACE_KIND_ARGS, 2,
			ALL_READ & ~example->unread, example->words, sizeof(example->words));
	if (example->string)
		chunk_add_sized(&buffer, 0, XTRACE_KIND_STRING, 0, strlen(example->string),
				example->string, strlen(example->string));
	nr_slots = chunk_end(&buffer.chunk) - buffer.chunk.records;
	capture = xmalloc(capture_size(nr_slots));
	capture->word_size = example->word_size ?: sizeof(uint64_t);
	capture->nr_slots = nr_slots;
	memcpy(capture->records, buffer.chunk.records, nr_slots * XTRACE_SLOT_SIZE);
	return capture;
}

static const char *shown(void (*print)(FILE *, const struct value *), const struct value *value)
{
	static char text[128];
	FILE *out = fmemopen(text, sizeof(text), "w");

	print(out, value);
	fclose(out);
	return text;
}

TEST(each_type_is_shown_as_its_own)
{
	struct prototype *prototype = xcalloc(1, sizeof(*prototype) + sizeof(struct parameter));

	for (const struct example *example = examples; example < examples + ARRAY_SIZE(examples);
	     example++) {
		struct recorded_function function = { .prototype = example->type ? prototype :
										   NULL };
		struct capture *capture = capture_of(example);
		struct value value;

		prototype->result.type = prototype->parameters[0].type = example->type;
		if (example->is_result) {
			ASSERT_TRUE(value_result(&function, capture, &value));
		} else {
			value = value_argument(&function, capture, 0);
		}
		EXPECT_STREQ(example->text, shown(value_print, &value));
		EXPECT_STREQ(example->json, shown(value_print_json, &value));
		free(capture);
	}
	free(prototype);
}

TEST_HARNESS_MAIN
