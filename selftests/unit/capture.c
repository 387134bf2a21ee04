// SPDX-License-Identifier: GPL-2.0
/* Which functions get a prototype, and where its values lie. The BTF is made here. */
#include "symbols/capture.h"

#include "base/memory.h"
#include "kselftest_harness.h"
#include "symbols/btf.h"

struct named_type {
	const char *name;
	int type;
};

#define ADD_FUNCTION(btf, name, result, ...) \
	add_function(btf, name, result, (struct named_type[]){ __VA_ARGS__, {} })

static void add_function(struct btf *btf, const char *name, int result,
			 const struct named_type *parameter)
{
	int prototype = btf__add_func_proto(btf, result);

	for (; parameter->name; parameter++)
		btf__add_func_param(btf, parameter->name, parameter->type);
	btf__add_func(btf, name, BTF_FUNC_STATIC, prototype);
}

static int add_words(struct btf *btf, const char *name, int word, int count)
{
	int id = btf__add_struct(btf, name, 8 * count);

	for (int i = 0; i < count; i++)
		btf__add_field(btf, (char[]){ (char)('a' + i), 0 }, word, 64 * i, 0);
	return id;
}

static void save(const struct btf *btf, const char *path)
{
	FILE *file = fopen(path, "we");
	uint32_t size;
	const void *bytes = btf__raw_data(btf, &size);

	if (!file || fwrite(bytes, size, 1, file) != 1 || fclose(file))
		abort();
}

static void write_btf(void)
{
	struct btf *core = btf__new_empty(), *module;
	int integer = btf__add_int(core, "int", 4, BTF_INT_SIGNED);
	int word = btf__add_int(core, "long", 8, BTF_INT_SIGNED);
	int real = btf__add_float(core, "double", 8);
	int string = btf__add_ptr(core, btf__add_const(core, btf__add_int(core, "char", 1, 0)));
	int pair = add_words(core, "pair", word, 2), triple = add_words(core, "triple", word, 3);
	int huge = add_words(core, "huge", word, 25);

	ADD_FUNCTION(core, "spills", 0, { "a", word }, { "b", pair }, { "c", pair }, { "d", pair },
		     { "e", integer }, { "f", integer });
	ADD_FUNCTION(core, "large", triple, { "a", triple }, { "b", integer });
	ADD_FUNCTION(core, "too_large", huge, { "a", huge }, { "b", integer });
	ADD_FUNCTION(core, "unsure", 0, { "a", triple }, { "b", add_words(core, "four", word, 4) },
		     { "c", integer });
	ADD_FUNCTION(core, "strings", string, { "path", string }, { "buf", string },
		     { "s", string }, { "len", word });
	ADD_FUNCTION(core, "set_key", 0, { "secret", string }, { "val", string });
	ADD_FUNCTION(core, "sign", 0, { "msg", string });
	ADD_FUNCTION(core, "do_trace_netlink_extack", 0, { "msg", string });
	ADD_FUNCTION(core, "short_name", string, { "flags", integer }, { "name", string },
		     { "len", integer });
	ADD_FUNCTION(core, "variadic", 0, { "fmt", string }, { "", 0 });
	ADD_FUNCTION(core, "floats", 0, { "a", real }, { "b", integer });
	ADD_FUNCTION(core, "twin", 0, { "a", integer });
	ADD_FUNCTION(core, "cloned", 0, { "a", integer });
	ADD_FUNCTION(core, "only_clone", 0, { "a", integer });
	ADD_FUNCTION(core, "split", 0, { "a", integer });
	ADD_FUNCTION(core, "probe", 0, { "of_core", integer });
	ADD_FUNCTION(core, "described_twice", 0, { "a", integer });
	ADD_FUNCTION(core, "described_twice", 0, { "a", string });
	save(core, CORE_MODULE);

	module = btf__new_empty_split(core);
	ADD_FUNCTION(module, "probe", integer, { "own", add_words(module, "own", word, 1) },
		     { "shared", pair });
	save(module, "driver");
	btf__free(module);
	btf__free(core);
}

static struct catalog *small_kernel(void)
{
	static const char *const functions[][2] = {
		{ "spills" },
		{ "large" },
		{ "too_large" },
		{ "unsure" },
		{ "strings" },
		{ "set_key" },
		{ "sign" },
		{ "do_trace_netlink_extack" },
		{ "short_name" },
		{ "variadic" },
		{ "floats" },
		{ "twin" },
		{ "twin" },
		{ "cloned" },
		{ "cloned.isra.0" },
		{ "only_clone.constprop.0" },
		{ "split" },
		{ "split.part.0" },
		{ "described_twice" },
		{ "probe" },
		{ "probe", "driver" },
		{ "split", "driver" },
		{ "probe", "bare" },
	};
	struct catalog *catalog = catalog_new();

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		catalog_add(catalog, &(struct symbol){ .id = i + 1,
						       .nr_names = 1,
						       .names = functions[i],
						       .module = functions[i][1] });
	return catalog;
}

static struct xtrace_capture capture;

/* "TYPE NAME@WORD, ... -> TYPE@WORD", or "raw". It sets capture too. */
static const char *place(const char *module, const char *name, unsigned int arguments)
{
	static struct catalog *catalog;
	static char text[512];
	struct prototype *prototype;
	const struct symbol *symbol;
	char *end = text;

	if (!catalog) {
		write_btf();
		btf_set_directory(".");
		catalog = small_kernel();
	}
	symbol = catalog->symbols;
	while (strcmp(symbol->names[0], name) != 0 || strcmp(symbol->module, module) != 0)
		symbol++;
	prototype = prototype_read(catalog, symbol, 0, arguments);
	capture = prototype_capture(prototype, arguments);
	if (!prototype)
		return "raw";
	for (uint32_t i = 0; i < prototype->nr_parameters; i++)
		end += sprintf(end, "%s %s@%d, ", prototype->parameters[i].type->name,
			       prototype->parameters[i].name, prototype->parameters[i].word);
	sprintf(end, "-> %s@%d", prototype->result.type->name, prototype->result.word);
	free(prototype);
	return text;
}

static const char *place_core(const char *name)
{
	return place(CORE_MODULE, name, ALL_ARGUMENTS);
}

TEST(a_struct_that_does_not_fit_leaves_its_register_to_the_next)
{
	EXPECT_STREQ(
		"long a@0, struct pair b@1, struct pair c@3, struct pair d@6, int e@5, int f@8, -> void@0",
		place_core("spills"));
	EXPECT_EQ(9, capture.words);
}

TEST(only_the_first_arguments)
{
	EXPECT_STREQ("long a@0, struct pair b@1, -> void@0", place(CORE_MODULE, "spills", 2));
	EXPECT_EQ(3, capture.words);
}

TEST(a_large_result_takes_the_first_register)
{
	EXPECT_STREQ("struct triple a@6, int b@1, -> struct triple@2", place_core("large"));
	EXPECT_EQ(3, capture.result_words);
}

TEST(what_is_too_large_is_not_captured)
{
	EXPECT_STREQ("struct huge a@-1, int b@1, -> struct huge@-1", place_core("too_large"));
	EXPECT_EQ(2, capture.words);
	EXPECT_EQ(0, capture.result_words);
}

TEST(what_an_unknown_alignment_could_move_is_not_captured)
{
	EXPECT_STREQ("struct triple a@6, struct four b@-1, int c@0, -> void@0",
		     place_core("unsure"));
}

TEST(a_buffer_is_not_read_as_a_string)
{
	place_core("strings");
	EXPECT_EQ(1, capture.strings);
	EXPECT_EQ(0, capture.length);
	EXPECT_EQ(0, capture.result_string);
}

TEST(only_a_name_or_a_path_is_read)
{
	place_core("set_key");
	EXPECT_EQ(0, capture.strings);
}

TEST(the_only_message_that_is_read_is_a_netlink_refusal)
{
	place_core("do_trace_netlink_extack");
	EXPECT_EQ(1, capture.strings);
	place_core("sign");
	EXPECT_EQ(0, capture.strings);
}

TEST(a_name_ends_at_its_length)
{
	place_core("short_name");
	EXPECT_EQ(1 << 1, capture.strings);
	EXPECT_EQ(1 + 2, capture.length);
	EXPECT_EQ(1, capture.result_string);
}

TEST(only_the_declared_parameters_of_a_variadic_function)
{
	EXPECT_STREQ("const char * fmt@0, -> void@0", place_core("variadic"));
}

TEST(no_prototype_unless_it_is_surely_this_functions)
{
	EXPECT_STREQ("raw", place_core("twin"));
	EXPECT_EQ(XTRACE_REGISTER_WORDS, capture.words);
	EXPECT_STREQ("raw", place_core("described_twice"));
	EXPECT_STREQ("raw", place_core("cloned"));
	EXPECT_STREQ("raw", place_core("cloned.isra.0"));
	EXPECT_STREQ("raw", place_core("only_clone.constprop.0"));
	EXPECT_STREQ("raw", place_core("split.part.0"));
	EXPECT_STREQ("int a@0, -> void@0", place_core("split"));
	EXPECT_STREQ("raw", place_core("floats"));
}

TEST(a_module_has_its_own_functions_and_the_cores_types)
{
	EXPECT_STREQ("struct own own@0, struct pair shared@1, -> int@0",
		     place("driver", "probe", ALL_ARGUMENTS));
	EXPECT_STREQ("int of_core@0, -> void@0", place_core("probe"));
	EXPECT_STREQ("raw", place("driver", "split", ALL_ARGUMENTS));
	EXPECT_STREQ("raw", place("bare", "probe", ALL_ARGUMENTS));
}

TEST_HARNESS_MAIN
