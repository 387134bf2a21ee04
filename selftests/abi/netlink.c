// SPDX-License-Identifier: GPL-2.0
/* The netlink family: selections, limits, and malformed messages. */
#include <kselftest_harness.h>
#include <linux/genetlink.h>
#include <xtrace/plan.h>

#include "base/memory.h"
#include "lib/abi.h"

static struct abi_socket control;
static __u32 leaf;

static int disable_all(void)
{
	mnl_attr_put(abi_request(&control, XTRACE_CMD_DISABLE, false), XTRACE_A_ALL, 0, "");
	return abi_send(&control, NULL, NULL);
}

FIXTURE(family){};

FIXTURE_SETUP(family)
{
	abi_connect(&control);
}

FIXTURE_TEARDOWN(family)
{
	EXPECT_EQ(0, disable_all());
	EXPECT_EQ(0U, abi_status(&control, XTRACE_A_PATCHED_SITES));
}

/* Sends the request. It must be refused, say why, and change nothing. */
static bool refused(void)
{
	return abi_send(&control, NULL, NULL) < 0 && control.reason[0] &&
	       !abi_status(&control, XTRACE_A_ENABLED) &&
	       !abi_status(&control, XTRACE_A_PATCHED_SITES);
}

/* An ENABLE that is sound so far. */
static struct nlmsghdr *enable_leaf(void)
{
	struct nlmsghdr *request = abi_request(&control, XTRACE_CMD_ENABLE, false);
	struct xtrace_choice choice = { .id = leaf };

	mnl_attr_put(request, XTRACE_A_CHOICES, sizeof(choice), &choice);
	return request;
}

static void put_rule(struct nlmsghdr *request, const char *pattern)
{
	struct nlattr *nest = mnl_attr_nest_start(request, XTRACE_A_RULE);

	mnl_attr_put_strz(request, XTRACE_RULE_A_MODULE, "m");
	mnl_attr_put_strz(request, XTRACE_RULE_A_PATTERN, pattern);
	mnl_attr_nest_end(request, nest);
}

TEST_F(family, enabling_twice_is_enabling_once)
{
	ASSERT_EQ(0, abi_select(&control, XTRACE_CMD_ENABLE, 0, leaf));
	ASSERT_EQ(0, abi_select(&control, XTRACE_CMD_ENABLE, 0, leaf));
	EXPECT_EQ(1U, abi_status(&control, XTRACE_A_ENABLED));
	EXPECT_EQ(2U, abi_status(&control, XTRACE_A_PATCHED_SITES));
	ASSERT_EQ(0, abi_select(&control, XTRACE_CMD_DISABLE, 0, leaf));
	EXPECT_EQ(0U, abi_status(&control, XTRACE_A_PATCHED_SITES));
}

TEST_F(family, closing_undoes_that_recording_alone)
{
	const struct xtrace_config config = { .buffer_size = XTRACE_MIN_BUFFER };
	int fds[] = { abi_create(&config), abi_create(&config) };
	__u32 first = abi_info(fds[0]).id;

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		ASSERT_EQ(0, abi_select(&control, XTRACE_CMD_ENABLE, abi_info(fds[i]).id, leaf));
		ASSERT_EQ(0, ioctl(fds[i], XTRACE_IOC_START));
	}
	close(fds[0]);
	EXPECT_EQ(2U, abi_status(&control, XTRACE_A_PATCHED_SITES));
	EXPECT_NE(0, abi_select(&control, XTRACE_CMD_ENABLE, first, leaf));
	close(fds[1]);
	EXPECT_EQ(0U, abi_status(&control, XTRACE_A_PATCHED_SITES));
}

TEST_F(family, one_bad_choice_refuses_all)
{
	const struct xtrace_choice bad[] = {
		{ .id = 0 },
		{ .id = XTRACE_MAX_FUNCTIONS - 1 },
		{ .id = XTRACE_MAX_FUNCTIONS },
		{ .id = ~0U },
		{ .id = leaf, .alias = 200 },
		{ .id = leaf, .flags = 0x80 },
		{ .id = leaf, .flags = XTRACE_CHOICE_UNDER },
		{ .id = leaf, .reserved = 1 },
		{ .id = leaf, .capture.words = XTRACE_MAX_WORDS + 1 },
		{ .id = leaf, .capture.result_words = 255 },
		{ .id = leaf, .capture = { .words = XTRACE_MAX_WORDS, .strings = 0xffff } },
		{ .id = leaf, .capture.length = 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		mnl_attr_put(enable_leaf(), XTRACE_A_CHOICES, sizeof(bad[i]), &bad[i]);
		EXPECT_TRUE(refused())
		TH_LOG("choice %zu", i);
		disable_all();
	}
}

static int send_plan(int fd, __u8 nr_tests, struct xtrace_step step)
{
	struct nlmsghdr *request = abi_request(&control, XTRACE_CMD_ENABLE, false);
	struct xtrace_plan plan = { leaf, 1, nr_tests, .steps = { step } };

	mnl_attr_put_u32(request, XTRACE_A_RECORDING, abi_info(fd).id);
	mnl_attr_put(request, XTRACE_A_PLAN, offsetof(struct xtrace_plan, steps[1]), &plan);
	return abi_send(&control, NULL, NULL);
}

TEST_F(family, a_plan_is_validated_and_fixed_once_started)
{
	const struct xtrace_step sound = { XTRACE_STEP_COMPARE, .if_true = 1, .if_false = 1 };
	const struct xtrace_step bad[] = {
		{ XTRACE_STEP_COMPARE, .if_true = 0, .if_false = 1 },
		{ XTRACE_STEP_COMPARE, .if_true = 2, .if_false = 1 },
		{ XTRACE_STEP_ARGUMENT, 4, .operand = XTRACE_MAX_WORDS },
		{ XTRACE_STEP_ARGUMENT, 4, .operand = -1 },
		{ XTRACE_STEP_LOAD, 16 },
		{ XTRACE_STEP_STRING, .operand = XTRACE_STRING_MAX + 1 },
		{ XTRACE_STEP_LOG },
		{ __XTRACE_STEP_MAX },
	};
	int fd = abi_create(&(struct xtrace_config){ .buffer_size = XTRACE_MIN_BUFFER });

	EXPECT_EQ(-ENOENT, send_plan(fd, 1, sound));
	ASSERT_EQ(0, abi_select(&control, XTRACE_CMD_ENABLE, abi_info(fd).id, leaf));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(-EINVAL, send_plan(fd, 1, bad[i]))
		TH_LOG("step %zu", i);
	}
	EXPECT_EQ(0, send_plan(fd, 1, sound));
	ASSERT_EQ(0, ioctl(fd, XTRACE_IOC_START));
	EXPECT_EQ(-EINVAL, send_plan(fd, 1, sound));
	close(fd);
}

static void find_refused(const struct nlattr *const *attributes, void *id)
{
	if (attributes[XTRACE_A_REFUSED] &&
	    !strcmp(mnl_attr_get_str(attributes[XTRACE_A_REFUSED]), "noinstr"))
		*(__u32 *)id = mnl_attr_get_u32(attributes[XTRACE_A_ID]);
}

/* The tool never sends such an id, so the module's own check needs a test of its own. */
TEST_F(family, forbidden_text_is_refused_by_id)
{
	struct xtrace_choice choice = {};

	abi_request(&control, XTRACE_CMD_GET_FUNCTION, true);
	ASSERT_EQ(0, abi_send(&control, find_refused, &choice.id));
	ASSERT_NE(0U, choice.id);
	mnl_attr_put(enable_leaf(), XTRACE_A_CHOICES, sizeof(choice), &choice);
	EXPECT_NE(0, abi_send(&control, NULL, NULL));
	EXPECT_NE(NULL, strstr(control.reason, "noinstr"));
	EXPECT_EQ(0U, abi_status(&control, XTRACE_A_PATCHED_SITES));
}

TEST_F(family, bad_attributes_are_refused)
{
	const struct {
		int type;
		size_t size;
		const void *data;
	} bad[] = {
		{ XTRACE_A_CHOICES, sizeof(struct xtrace_choice) - 1,
		  &(struct xtrace_choice){ leaf } },
		{ XTRACE_A_RECORDING, 1, "x" },
		{ XTRACE_A_RECORDING, 4, "\xff\xff\xff\x7f" },
		{ XTRACE_A_TRIGGER, 3, "abc" },
		/* Sound, but the global selection takes none. */
		{ XTRACE_A_TRIGGER, sizeof(struct xtrace_trigger),
		  &(struct xtrace_trigger){ leaf } },
		{ XTRACE_A_SHARE, 4, "abcd" },
		{ XTRACE_A_RULE | NLA_F_NESTED, 0, "" },
		{ XTRACE_A_RULE | NLA_F_NESTED, 4, "\xff\xff\x02\x00" },
		{ __XTRACE_A_MAX, 4, "abcd" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		mnl_attr_put(enable_leaf(), bad[i].type, bad[i].size, bad[i].data);
		EXPECT_TRUE(refused())
		TH_LOG("attribute %zu", i);
		disable_all();
	}
}

TEST_F(family, patterns_have_a_limit)
{
	char pattern[XTRACE_MAX_PATTERN + 1] = "";

	memset(pattern, '*', XTRACE_MAX_PATTERN);
	put_rule(enable_leaf(), pattern);
	EXPECT_TRUE(refused());
	put_rule(enable_leaf(), pattern + 1);
	EXPECT_EQ(0, abi_send(&control, NULL, NULL));
}

static void count_message(const struct nlattr *const *attributes, void *count)
{
	++*(int *)count;
}

TEST_F(family, rules_have_a_limit)
{
	struct nlmsghdr *request = abi_request(&control, XTRACE_CMD_ENABLE, false);
	char pattern[16];
	int rules = 0;

	for (int i = 0; i < XTRACE_MAX_RULES; i++) {
		snprintf(pattern, sizeof(pattern), "f%d", i);
		put_rule(request, pattern);
	}
	ASSERT_EQ(0, abi_send(&control, NULL, NULL));
	put_rule(enable_leaf(), "one_more");
	EXPECT_TRUE(refused());
	abi_request(&control, XTRACE_CMD_GET_RULE, true);
	ASSERT_EQ(0, abi_send(&control, count_message, &rules));
	EXPECT_EQ(XTRACE_MAX_RULES, rules);
}

/* Sound messages with a few bytes changed, or cut short. The console is the judge. */
TEST_F_TIMEOUT(family, mutated_messages_are_harmless, 120)
{
	int fd = abi_create(&(struct xtrace_config){ .flags = XTRACE_RECORD_FLIGHT,
						     .buffer_size = XTRACE_MIN_BUFFER });
	const struct xtrace_trigger trigger = { .id = leaf, .value = 1000 };
	int accepted = 0, rounds = 600;
	__u32 recording = abi_info(fd).id;

	srandom(1);
	for (int round = 0; round < rounds; round++) {
		struct nlmsghdr *request = enable_leaf();
		struct genlmsghdr *header = mnl_nlmsg_get_payload(request);
		__u8 *bytes = (__u8 *)(header + 1);
		size_t size;

		mnl_attr_put_u32(request, XTRACE_A_RECORDING, recording);
		put_rule(request, "[a-z]*");
		if (random() % 2)
			mnl_attr_put(request, XTRACE_A_TRIGGER, sizeof(trigger), &trigger);
		size = mnl_nlmsg_get_payload_len(request) - sizeof(*header);
		for (int changes = 1 + random() % 3; changes; changes--)
			bytes[random() % size] ^= 1 << random() % 8;
		if (random() % 4 == 0)
			request->nlmsg_len -= random() % (size + sizeof(*header));
		if (random() % 4 == 0)
			header->cmd = random() % (__XTRACE_CMD_MAX + 1);
		if (random() % 8 == 0)
			request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
		accepted += !abi_send(&control, NULL, NULL);
	}
	EXPECT_LT(0, accepted);
	EXPECT_GT(rounds / 2, accepted);
	close(fd);
}

int main(int argc, char **argv)
{
	leaf = abi_function("subject_leaf");
	return test_harness_run(argc, argv);
}
