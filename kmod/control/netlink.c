// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family, as <xtrace/netlink.h> describes it. */
#include <net/genetlink.h>

#include "control/access.h"
#include "control/describe.h"
#include "control/netlink.h"
#include "control/request.h"
#include "recording/logged.h"
#include "select/check.h"
#include "select/probe.h"
#include "select/selection.h"
#include "sled/catalog.h"
#include "sled/patch.h"

/* It holds no recording between messages, or an idle socket would keep one alive. */
struct dump {
	u32 recording;		/* 0 for the global selection */
	u32 next;
};

static_assert(sizeof(struct dump) <= sizeof_field(struct netlink_callback, ctx));

static struct genl_family family;

/*
 * Not all kernels can format an extended acknowledgement, and none sends one for
 * -EINTR. So we send it ourselves, and then -EINTR keeps netlink from sending another.
 */
static int answer(struct sk_buff *skb, const struct nlmsghdr *message, int err,
		  const struct xtrace_reason *why)
{
	struct netlink_ext_ack extack = { ._msg = why->text };

	if (!err)
		return 0;
	netlink_ack(skb, (struct nlmsghdr *)message, err, &extack);
	return -EINTR;
}

/* GENL_ADMIN_PERM would ask only for CAP_NET_ADMIN, and pre_doit is not run for dumps. */
static int check_sender(const struct sk_buff *skb, struct xtrace_reason *why)
{
	return check_access(netlink_capable(skb, CAP_SYS_ADMIN), why);
}

static int lock(struct xtrace_reason *why)
{
	return mutex_lock_interruptible(&xtrace_mutex) ? refuse(why, -EINTR, "interrupted") : 0;
}

static int run_request(struct genl_info *info, struct xtrace_reason *why)
{
	struct select_request request;
	int err = xtrace_request_read(&request, info->nlhdr, why) ?: lock(why);

	if (!err) {
		if (info->genlhdr->cmd == XTRACE_CMD_ENABLE)
			err = xtrace_request_check_enable(&request, why) ?:
			      xtrace_logged_attach(&request, why) ?:
			      xtrace_selection_enable(&request, why);
		else
			err = xtrace_selection_disable(&request, why);
		mutex_unlock(&xtrace_mutex);
	}
	xtrace_request_free(&request);
	return err;
}

static int change_selection(struct sk_buff *skb, struct genl_info *info)
{
	struct xtrace_reason why;

	return answer(skb, info->nlhdr, check_sender(skb, &why) ?: run_request(info, &why), &why);
}

static int send_status(struct genl_info *info, struct xtrace_reason *why)
{
	struct sk_buff *reply = genlmsg_new(NLMSG_DEFAULT_SIZE, GFP_KERNEL);
	void *header = reply ? genlmsg_put_reply(reply, info, &family, 0, XTRACE_CMD_GET_STATUS) :
			       NULL;
	int err;

	/* So that a kprobe that has just been removed no longer counts. */
	xtrace_patch_flush();

	err = header ? lock(why) : refuse(why, -ENOMEM, "out of memory");
	if (!err) {
		if (xtrace_describe_status(reply))
			err = refuse(why, -EMSGSIZE, "the status does not fit in a message");
		mutex_unlock(&xtrace_mutex);
	}
	if (err) {
		nlmsg_free(reply);
		return err;
	}
	genlmsg_end(reply, header);
	err = genlmsg_reply(reply, info);
	return err ? refuse(why, err, "the socket has no room for the status") : 0;
}

static int get_status(struct sk_buff *skb, struct genl_info *info)
{
	struct xtrace_reason why;

	return answer(skb, info->nlhdr, check_sender(skb, &why) ?: send_status(info, &why), &why);
}

static int start_dump(struct netlink_callback *callback)
{
	struct dump *dump = (struct dump *)callback->ctx;
	struct recording *recording = NULL;
	struct xtrace_reason why;
	int err;

	err = check_sender(callback->skb, &why) ?:
	      xtrace_request_recording(callback->nlh, &recording, &why);
	*dump = (struct dump){ recording ? recording->lane.info.id : 0 };
	if (recording)
		xtrace_recording_put_nowait(recording);
	return answer(callback->skb, callback->nlh, err, &why);
}

static void *begin_message(struct sk_buff *skb, const struct netlink_callback *callback, u8 command)
{
	return genlmsg_put(skb, NETLINK_CB(callback->skb).portid, callback->nlh->nlmsg_seq, &family,
			   NLM_F_MULTI, command);
}

/* Returns whether it fitted. */
static bool end_message(struct sk_buff *skb, void *header, int err)
{
	if (err)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return !err;
}

/* A recording lists all that it has ever logged, since its reader needs their names. */
static bool is_listed(const struct function *function, unsigned int selection)
{
	const struct probe *probe = probe_find(&function->tracee, selection);

	if (selection == GLOBAL)
		return !function->object->gone;
	return probe && READ_ONCE(probe->state) != PROBE_NEW;
}

/* Both return whether they got to the end. */
static bool put_functions(struct sk_buff *skb, struct netlink_callback *callback,
			  unsigned int selection)
{
	struct dump *dump = (struct dump *)callback->ctx;

	for (; (dump->next = xtrace_catalog_next_id(dump->next)) < XTRACE_MAX_FUNCTIONS;
	     dump->next++) {
		const struct function *function = catalog_function(dump->next);
		void *header;

		if (!is_listed(function, selection))
			continue;
		header = begin_message(skb, callback, XTRACE_CMD_GET_FUNCTION);
		if (!header ||
		    !end_message(skb, header, xtrace_describe_function(skb, function, selection)))
			return false;
	}
	return true;
}

static bool put_rules(struct sk_buff *skb, struct netlink_callback *callback,
		      unsigned int selection)
{
	struct dump *dump = (struct dump *)callback->ctx;
	const struct rule *rule;
	u32 index = 0;

	list_for_each_entry(rule, &xtrace_selections[selection].rules, link) {
		void *header;

		if (index++ < dump->next)
			continue;
		header = begin_message(skb, callback, XTRACE_CMD_GET_RULE);
		if (!header || !end_message(skb, header, xtrace_describe_rule(skb, rule)))
			return false;
		dump->next++;
	}
	return true;
}

static int continue_dump(struct sk_buff *skb, struct netlink_callback *callback)
{
	const struct genlmsghdr *request = nlmsg_data(callback->nlh);
	struct dump *dump = (struct dump *)callback->ctx;
	struct recording *recording = xtrace_recording_get(dump->recording);
	unsigned int selection = recording ? recording->lane.number : GLOBAL;
	bool done;

	if (dump->recording && !recording) {
		NL_SET_ERR_MSG(callback->extack, "the recording has ended");
		return -ENOENT;
	}

	mutex_lock(&xtrace_catalog_mutex);
	if (request->cmd == XTRACE_CMD_GET_RULE)
		done = put_rules(skb, callback, selection);
	else
		done = put_functions(skb, callback, selection);
	mutex_unlock(&xtrace_catalog_mutex);
	if (recording)
		xtrace_recording_put_nowait(recording);
	return done || skb->len ? skb->len : -EMSGSIZE;
}

static const struct nla_policy rule_policy[__XTRACE_RULE_A_MAX] = {
	[XTRACE_RULE_A_MODULE] = { .type = NLA_NUL_STRING, .len = XTRACE_MAX_PATTERN - 1 },
	[XTRACE_RULE_A_PATTERN] = { .type = NLA_NUL_STRING, .len = XTRACE_MAX_PATTERN - 1 },
	[XTRACE_RULE_A_EXCLUDE] = { .type = NLA_FLAG },
};

#define PLAN_POLICY { .type = NLA_BINARY, .len = sizeof(struct xtrace_plan) }

static const struct nla_policy tracepoint_policy[] = {
	[XTRACE_A_NAME] = { .type = NLA_NUL_STRING, .len = XTRACE_MAX_PATTERN - 1 },
	[XTRACE_A_PLAN] = PLAN_POLICY,
};

static const struct nla_policy enable_policy[] = {
	[XTRACE_A_RECORDING] = { .type = NLA_U32 },
	[XTRACE_A_CHOICES] = { .type = NLA_BINARY },
	[XTRACE_A_RULE] = NLA_POLICY_NESTED(rule_policy),
	[XTRACE_A_TRIGGER] = NLA_POLICY_EXACT_LEN(sizeof(struct xtrace_trigger)),
	[XTRACE_A_SHARE] = { .type = NLA_FLAG },
	[XTRACE_A_PLAN] = PLAN_POLICY,
	[XTRACE_A_TRACEPOINT] = NLA_POLICY_NESTED(tracepoint_policy),
};

static const struct nla_policy disable_policy[] = {
	[XTRACE_A_RECORDING] = { .type = NLA_U32 },
	[XTRACE_A_CHOICES] = { .type = NLA_BINARY },
	[XTRACE_A_RULE] = NLA_POLICY_NESTED(rule_policy),
	[XTRACE_A_ALL] = { .type = NLA_FLAG },
};

static const struct nla_policy dump_policy[] = {
	[XTRACE_A_RECORDING] = { .type = NLA_U32 },
};

/* Without a policy, older kernels would let any attribute through. */
static const struct nla_policy empty_policy[XTRACE_A_PAD + 1];

#define POLICY(table) .policy = table, .maxattr = ARRAY_SIZE(table) - 1

static const struct genl_ops operations[] = {
	{ .cmd = XTRACE_CMD_GET_FUNCTION, .start = start_dump, .dumpit = continue_dump,
	  POLICY(dump_policy) },
	{ .cmd = XTRACE_CMD_ENABLE, .doit = change_selection, POLICY(enable_policy) },
	{ .cmd = XTRACE_CMD_DISABLE, .doit = change_selection, POLICY(disable_policy) },
	{ .cmd = XTRACE_CMD_GET_STATUS, .doit = get_status, POLICY(empty_policy) },
	{ .cmd = XTRACE_CMD_GET_RULE, .start = start_dump, .dumpit = continue_dump,
	  POLICY(dump_policy) },
};

static struct genl_family family __ro_after_init = {
	.name = XTRACE_GENL_NAME,
	.version = XTRACE_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = operations,
	.n_ops = ARRAY_SIZE(operations),
};

int __init xtrace_family_init(void)
{
	return genl_register_family(&family);
}

void xtrace_family_exit(void)
{
	genl_unregister_family(&family);
}
