// SPDX-License-Identifier: GPL-2.0
/* Patterns and list files, against a small kernel. */
#include "symbols/selection.h"

#include <sys/mman.h>

#include "base/memory.h"
#include "kselftest_harness.h"

/* What a selection came to: "NAME ... +MODULE:RULE -MODULE:RULE", or "failed". */
static char outcome[4096];
static char said[4096];
/* --wait */
static bool waits;

static struct catalog *small_kernel(void)
{
	static const struct {
		const char *names[2], *module, *refused;
	} functions[] = {
		{ .names = { "vfs_read" } },
		{ .names = { "vfs_readv" } },
		{ .names = { "vfs_write" } },
		{ .names = { "__do_sys_getppid", "__x64_sys_getppid" } },
		{ .names = { "s_next" } },
		{ .names = { "s_next" } },
		{ .names = { "finish_task_switch.isra.0" } },
		{ .names = { "split" } },
		{ .names = { "split.part.0" } },
		{ .names = { "split.llvm.123" } },
		{ .names = { "splitter" } },
		{ .names = { "vfs_nmi" }, .refused = "noinstr" },
		{ .names = { "dm_submit_bio" }, .module = "dm_mod" },
		{ .names = { "dm_read" }, .module = "dm_mod" },
	};
	struct catalog *catalog = catalog_new();

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		catalog_add(catalog, &(struct symbol){ .id = i + 1,
						       .nr_names = functions[i].names[1] ? 2 : 1,
						       .names = functions[i].names,
						       .module = functions[i].module,
						       .refused = functions[i].refused });
	return catalog;
}

static void describe(const struct choices *choices)
{
	char *end = outcome;

	for (size_t i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->items[i];

		end += sprintf(end, "%s%s ", choice->symbol->names[choice->alias],
			       choice->first_argument ? "=arg1" : "");
	}
	for (size_t i = 0; i < choices->nr_rules; i++)
		end += sprintf(end, "%c%s:%s ", choices->rules[i].exclude ? '-' : '+',
			       choices->rules[i].module, choices->rules[i].glob);
	end[end > outcome ? -1 : 0] = '\0';
}

static const char *resolve(struct selection *selection, char *error, unsigned int flags)
{
	int messages = memfd_create("messages", 0), saved = dup(STDERR_FILENO);
	struct catalog *catalog = small_kernel();
	struct choices choices;

	dup2(messages, STDERR_FILENO);
	strcpy(outcome, "failed");
	if (error) {
		complain("%s", error);
	} else if (selection_resolve(selection, catalog, flags, &choices)) {
		describe(&choices);
		choices_free(&choices);
	}
	dup2(saved, STDERR_FILENO);
	memset(said, 0, sizeof(said));
	if (pread(messages, said, sizeof(said) - 1, 0) < 0)
		abort();
	close(messages);
	close(saved);
	free(error);
	catalog_free(catalog);
	selection_free(selection);
	return outcome;
}

static const char *choose_with(const char *patterns, const char *excluded, unsigned int flags)
{
	struct selection selection = { .waits = waits };
	char *error = NULL;

	if (excluded)
		selection_exclude(&selection, excluded);
	if (patterns)
		error = selection_parse(&selection, patterns,
					&(struct pattern){ .role = PATTERN_INCLUDE });
	return resolve(&selection, error, flags);
}

static const char *choose(const char *patterns)
{
	return choose_with(patterns, NULL, 0);
}

static const char *choose_bytes(const char *text, size_t size)
{
	struct selection selection = {};

	return resolve(&selection, selection_parse_list(&selection, "my.list", text, size), 0);
}

static const char *choose_list(const char *text)
{
	return choose_bytes(text, strlen(text));
}

#define EXPECT_SAID(text)                           \
	do {                                        \
		EXPECT_NE(NULL, strstr(said, text)) \
		TH_LOG("it said: %s", said);        \
	} while (0)

#define EXPECT_REFUSAL(result, text)            \
	do {                                    \
		EXPECT_STREQ("failed", result); \
		EXPECT_SAID(text);              \
	} while (0)

TEST(a_name_is_every_function_of_that_name_and_no_other)
{
	EXPECT_STREQ("vfs_read", choose("vfs_read"));
	EXPECT_STREQ("", said);
	EXPECT_STREQ("s_next s_next", choose("s_next"));
	EXPECT_STREQ("finish_task_switch.isra.0", choose("finish_task_switch"));
	EXPECT_STREQ("split split.part.0 split.llvm.123", choose("split"));
	EXPECT_STREQ("split.part.0", choose("split.part.0"));
	EXPECT_STREQ("vfs_read vfs_write", choose(" vfs_write , vfs_read,vfs_read,"));
}

TEST(an_alias_keeps_the_name_that_was_given)
{
	EXPECT_STREQ("__x64_sys_getppid", choose("__x64_sys_getppid"));
	EXPECT_STREQ("__x64_sys_getppid", choose("__x64_*"));
	EXPECT_STREQ("__do_sys_getppid", choose("*getppid"));
	EXPECT_STREQ("__x64_sys_getppid", choose("*getppid,__x64_sys_getppid"));
}

TEST(globs)
{
	EXPECT_STREQ("vfs_read dm_read", choose("*_read"));
	EXPECT_STREQ("vfs_readv", choose("v?s_read?"));
	EXPECT_STREQ("vfs_write", choose("vfs_[s-z,]*"));
	EXPECT_STREQ("vfs_read", choose("vfs\\_read"));
	EXPECT_STREQ("vfs_read vfs_write", choose("vfs_{read,write}"));
	EXPECT_STREQ("finish_task_switch.isra.0", choose("*_switch"));
}

TEST(a_glob_skips_what_is_refused_and_counts_it)
{
	EXPECT_STREQ("vfs_read vfs_readv vfs_write", choose("vfs_*"));
	EXPECT_SAID("skipped 1 function that cannot be traced (1 noinstr)");
	EXPECT_STREQ("vfs_nmi", choose_with("*nmi", NULL, SELECT_REFUSED));
}

TEST(what_matches_nothing_usable_is_an_error)
{
	EXPECT_REFUSAL(choose("vfs_write,vfs_raed"), "did you mean vfs_read");
	EXPECT_REFUSAL(choose("getppid"), "__x64_sys_getppid");
	EXPECT_REFUSAL(choose("zzz*"), "matches 'zzz*'");
	EXPECT_REFUSAL(choose("vfs_nmi"), "cannot be traced (noinstr)");
	EXPECT_REFUSAL(choose("*nmi"), "cannot be traced (noinstr)");
	EXPECT_REFUSAL(choose("vmlinux:dm_read"), "dm_read is in dm_mod, not in vmlinux");
	EXPECT_REFUSAL(choose("absent:*"), "module absent is not loaded");
}

TEST(malformed_patterns)
{
	EXPECT_REFUSAL(choose(""), "is empty");
	EXPECT_REFUSAL(choose(" , "), "is empty");
	EXPECT_REFUSAL(choose("xfs:"), "'xfs:*' is all of them");
	EXPECT_REFUSAL(choose(":vfs_read"), "no module before its colon");
	EXPECT_REFUSAL(choose("a:b:c"), "write MODULE:FUNCTION");
	EXPECT_REFUSAL(choose("vfs_read vfs_write"), "put commas between");
	EXPECT_REFUSAL(choose("vfs_{read"), "has a { with no }");
}

TEST(modules)
{
	EXPECT_STREQ("dm_submit_bio dm_read", choose("dm-mod:*"));
	EXPECT_STREQ("dm_read", choose("dm_mod:*read"));
	EXPECT_STREQ("dm_read", choose("d[a-z]-*:*read"));
	EXPECT_STREQ("vfs_read", choose("vmlinux:*read"));
}

TEST(as_other_tools_write_them)
{
	EXPECT_STREQ("dm_read", choose("dm_read [dm_mod]"));
	EXPECT_STREQ("dm_read", choose("dm-mod.ko:*read"));
	EXPECT_STREQ("dm_submit_bio dm_read", choose("*:mod:dm_mod"));
	EXPECT_STREQ("vfs_write", choose("vfs_write+0x1a/0x3c0"));
	EXPECT_STREQ("dm_read", choose("[  305.033341]  ? dm_read+0xf8/0x450 [dm_mod]"));
	EXPECT_STREQ("vfs_write", choose("RIP: 0010:vfs_write+0x1a/0x3c0"));
	EXPECT_REFUSAL(choose("^vfs_.*$"), "not regular expressions");
	EXPECT_REFUSAL(choose("vfs_read|vfs_write"), "put commas between");
	EXPECT_REFUSAL(choose("!vfs_read"), "give them to -x");
	EXPECT_STREQ("vfs_read", choose("kprobe:vfs_read"));
	EXPECT_REFUSAL(choose("tracepoint:tcp:tcp_probe"), "is a tracepoint");
	EXPECT_REFUSAL(choose("/lib/libc.so.6:malloc"), "is a program's function");
}

TEST(a_set_means_the_same_to_the_module)
{
	waits = true;
	EXPECT_STREQ("+late:f_[!s]*", choose_with("late:f_[^s]*", NULL, SELECT_LATER_MODULES));
	EXPECT_STREQ("+late:f_[0-9~]",
		     choose_with("late:f_[[:digit:]]", NULL, SELECT_LATER_MODULES));
}

TEST(a_list_of_clangs_first_version_holds_regular_expressions)
{
	EXPECT_STREQ("dm_read",
		     choose_list("#!special-case-list-v1\n*_read\n[never]\nfun:vfs_.*\n"));
	EXPECT_STREQ("vfs_read vfs_write",
		     choose_list("#!special-case-list-v1\n[always]\nfun:vfs_(read|write)\n"));
}

TEST(an_inlined_name_in_a_compilers_list_is_noted)
{
	EXPECT_STREQ("vfs_read", choose_list("[always]\nfun:vfs_read\nfun:inlined\n"));
	EXPECT_SAID("my.list:3: 'inlined' matches no function");
}

TEST(only_a_module_that_is_named_is_waited_for)
{
	EXPECT_REFUSAL(choose_with("dm_mdo:*", NULL, SELECT_LATER_MODULES), "did you mean dm_mod");
	waits = true;
	EXPECT_STREQ("+x_fs:* -*:xfs_log", choose_with("x-fs:*", "xfs_log", SELECT_LATER_MODULES));
	EXPECT_SAID("module x_fs is not loaded; waiting for it");
	EXPECT_STREQ("dm_read +dm_mod:dm_read",
		     choose_with("dm-mod:dm_read", NULL, SELECT_LATER_MODULES));
	EXPECT_STREQ("vfs_read dm_read", choose_with("*_read", NULL, SELECT_LATER_MODULES));
	EXPECT_REFUSAL(choose_with("dm-mod:dm_raed", NULL, SELECT_LATER_MODULES), "dm_read?");
}

TEST(exclusions)
{
	EXPECT_STREQ("vfs_write", choose_with("vfs_read,vfs_w*", "*read*", 0));
	EXPECT_STREQ("vfs_read", choose_with("*_read", "dm-mod:*", 0));
	EXPECT_STREQ("vfs_read", choose_with("vfs_read,*getppid", "__x64_sys_getppid", 0));
	EXPECT_STREQ("vfs_read", choose_with("vfs_read,vfs_nmi", "vfs_nmi", 0));
	EXPECT_REFUSAL(choose_with("vfs_*", "vfs_raed", 0), "did you mean vfs_read");
	EXPECT_REFUSAL(choose_with("vfs_read", "vfs_*", 0), "leaves out all that it selects");
	EXPECT_REFUSAL(choose_with(NULL, "vfs_*", 0), "only leaves functions out");
}

TEST(a_list_as_people_save_it)
{
	static const char *const lists[] = {
		"vfs_read\ndm_read\n",
		"vfs_read\ndm_read",
		"vfs_read\r\ndm_read\r\n",
		"vfs_read\rdm_read\r",
		"\ufeffvfs_read\n\ufeffdm_read\n",
		"\xef\xbb\xbf# Reads, caf\xe9\n\n\t vfs_read  # this one\n \n\fdm_read\xc2\xa0\n",
		"vfs_read, dm-mod : dm_read,\n",
		"vfs_read\n__ftrace_invalid_address___64\ndm_read [dm_mod]\n",
		"vfs_read\ndm_read\t[dm-mod]\r\n",
		"[always]\r\nfun: vfs_read\r\n fun:dm_read \r\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		EXPECT_STREQ("vfs_read dm_read", choose_list(lists[i]))
		{
			TH_LOG("list %zu: %s", i, said);
		}
	}
}

TEST(always_beats_never_in_either_order)
{
	EXPECT_STREQ("vfs_read", choose_list("[always]\nfun:vfs_read\n[never]\nfun:vfs_*\n"));
	EXPECT_STREQ("vfs_read", choose_list("[never]\nfun:vfs_*\n[always]\nfun:vfs_read\n"));
	EXPECT_STREQ("vfs_write", choose_list("vfs_*\n[never]\nfun:*read*\nfun:inlined\n"));
	EXPECT_STREQ("vfs_read=arg1 vfs_write", choose_list("fun:vfs_read=arg1\nfun:vfs_write\n"));
}

TEST(an_error_in_a_list_names_the_line)
{
	EXPECT_REFUSAL(choose_list("vfs_read\r\n\r\nvfs_wirte\r\n"), "my.list:3: no function");
	EXPECT_REFUSAL(choose_list("vfs_read\n[nevr]\n"), "my.list:2: there is no section [nevr]");
	EXPECT_REFUSAL(choose_list("[never\n"), "my.list:1: '[never' has a [ with no ]");
	EXPECT_REFUSAL(choose_list("fun:vfs_read=arg2\n"), "my.list:1: '=arg2' means nothing");
	EXPECT_REFUSAL(choose_list("\nfun:\n"), "my.list:2: a pattern is empty");
	EXPECT_REFUSAL(choose_bytes("\xff\xfev\0f\0", 6), "my.list:1: this is not UTF-8");
	EXPECT_REFUSAL(choose_list("\033[2Jx\n"), "'\\x1b[2Jx'");
}

TEST(a_list_that_selects_nothing_does_not_select_everything)
{
	EXPECT_REFUSAL(choose_list(""), "my.list: the list is empty");
	EXPECT_REFUSAL(choose_list("# vfs_read\n[always]\n"), "my.list: the list is empty");
	EXPECT_REFUSAL(choose_list("[never]\nfun:vfs_read\n"), "only leaves functions out");
}

static const char *choose_repeated(const char *text, size_t count)
{
	char *list = xmalloc(strlen(text) * count + 1), *end = list;

	while (count--)
		end = stpcpy(end, text);
	choose_list(list);
	free(list);
	return outcome;
}

TEST(limits)
{
	EXPECT_STREQ("vfs_read", choose_repeated("vfs_read\n", SELECTION_MAX_PATTERNS));
	EXPECT_REFUSAL(choose_repeated("vfs_read\n", SELECTION_MAX_PATTERNS + 1),
		       "my.list:262145: more than 262144 patterns");
	EXPECT_STREQ("vfs_write", choose_repeated("vfs_w*\n", SELECTION_MAX_GLOBS));
	EXPECT_REFUSAL(choose_repeated("vfs_w*\n", SELECTION_MAX_GLOBS + 1),
		       "more than 4096 globs");
	EXPECT_REFUSAL(choose_repeated("a", XTRACE_MAX_PATTERN - 1), "no function");
	EXPECT_REFUSAL(choose_repeated("a", XTRACE_MAX_PATTERN),
		       "longer than a pattern's 511 bytes");
	EXPECT_REFUSAL(choose_repeated("{a,b}", 11), "more than 10 pairs of braces");
	EXPECT_REFUSAL(choose_repeated("########", SELECTION_MAX_LIST_SIZE / 8 + 1),
		       "16 MiB at most");
}

TEST(a_long_module_name_beside_a_function_is_refused)
{
	char *list = xasprintf("vfs_read [%0*d]\n", XTRACE_MAX_PATTERN, 0);

	EXPECT_REFUSAL(choose_list(list), "longer than a pattern's");
	free(list);
}

TEST_HARNESS_MAIN
